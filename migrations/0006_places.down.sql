DROP TABLE turns, place_cache;
