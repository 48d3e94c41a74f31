DROP TABLE source_holds, settings, idempotency_keys, flags, votes, spots;
