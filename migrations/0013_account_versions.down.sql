ALTER TABLE moderators DROP COLUMN version;
