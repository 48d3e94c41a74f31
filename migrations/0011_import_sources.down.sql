ALTER TABLE imports DROP spot_ids;
ALTER TABLE spots DROP import_source;
