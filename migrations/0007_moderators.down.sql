DROP FUNCTION index_spot_words, words_query, words_of, note_edited_words, note_new_words CASCADE;
DROP INDEX spots_pending, spots_flagged, spots_disputed, spots_pending_by_network, spots_flagged_by_network, spots_disputed_by_network;
DROP TABLE spot_words_due, spot_words, setup_links, sessions, moderators;
