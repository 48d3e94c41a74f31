-- The name under which a spot was imported. It is null for a report, and for a spot that the first release imported.
ALTER TABLE spots ADD import_source text;

-- The spot that each fingerprint became, in the same order; 0 or a null array where that is not known.
ALTER TABLE imports ADD spot_ids bigint[];
ALTER TABLE imports ALTER spot_ids SET STORAGE EXTERNAL;
