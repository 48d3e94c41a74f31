DROP FUNCTION refuse_old_salt, old_salt CASCADE;
DROP TABLE salt;
