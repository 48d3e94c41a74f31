-- The version lets the server refuse a change from an admin whose page is out of date.
ALTER TABLE moderators ADD COLUMN version integer NOT NULL DEFAULT 1;
