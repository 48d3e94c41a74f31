DROP TABLE road_chunks, roads;
