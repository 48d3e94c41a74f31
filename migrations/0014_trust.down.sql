DROP TABLE surges;
DROP FUNCTION note_unweighed_change CASCADE;
DROP INDEX spots_linked_by_place, votes_by_age, flags_by_age;
ALTER TABLE flags DROP acted_at;
ALTER TABLE votes DROP share, DROP first_cast_at, DROP superseded;
ALTER TABLE spots DROP support, DROP support_at, DROP weigh_again, DROP fades_at, DROP stale_at, DROP resolved_at,
    DROP verified_at, DROP reviewed_at, DROP withheld, DROP confirmed_after_resolve;
ALTER TABLE settings DROP categories, DROP categories_version;
