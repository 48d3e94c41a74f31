DROP FUNCTION hit_rate_limit;
DROP TABLE rate_limits, rate_limit_refusals;
