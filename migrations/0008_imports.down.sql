DROP FUNCTION note_erased_spots CASCADE;
DROP TABLE erased_spots, imports;
