DROP FUNCTION index_spot_words, words_query, words_of, note_edited_words, note_new_words CASCADE;
DROP INDEX spots_pending, spots_flagged, spots_disputed;
DROP TABLE spot_words_due, spot_words, setup_links, sessions, moderators;
