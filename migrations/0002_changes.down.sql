DROP FUNCTION publish_changes, note_changed_spot, note_new_spots CASCADE;
DROP TABLE changes, change_head, change_outbox;
