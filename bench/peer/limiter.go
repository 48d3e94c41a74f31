package main

import (
	"context"
	"encoding/base64"
	"log/slog"
	"os"
	"strconv"
	"time"

	"github.com/go-redis/redis_rate/v10"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/labstack/echo/v4"
	"github.com/redis/go-redis/v9"

	"spotwatch/internal/visitor"
)

// perMinute is too high to refuse anyone. A far higher one would have Redis's keys expire as they are written.
const perMinute = 1_000_000

// A hitter counts one request against one key.
type hitter func(ctx context.Context, key string) (remaining int, reset time.Duration, err error)

func limiter(name string, pool *pgxpool.Pool) ([]echo.MiddlewareFunc, error) {
	switch name {
	case "redis":
		return twoPolicies(onRedis())
	case "upsert":
		_, err := pool.Exec(context.Background(), `
			CREATE TABLE peer_limits (key text COLLATE "C" PRIMARY KEY, minute bigint, hits integer, previous integer) WITH (fillfactor = 50)`)
		if err != nil {
			return nil, err
		}
		return twoPolicies(onUpserts(pool))
	default:
		return nil, nil
	}
}

func onRedis() hitter {
	limiter := redis_rate.NewLimiter(redis.NewClient(&redis.Options{Network: "unix", Addr: os.Getenv("REDIS_SOCKET"), PoolSize: 64}))
	return func(ctx context.Context, key string) (int, time.Duration, error) {
		result, err := limiter.Allow(ctx, key, redis_rate.PerMinute(perMinute))
		if err != nil {
			return 0, 0, err
		}
		return result.Remaining, result.ResetAfter, nil
	}
}

func onUpserts(pool *pgxpool.Pool) hitter {
	return func(ctx context.Context, key string) (int, time.Duration, error) {
		var hits, previous int
		now := time.Now().Unix()
		err := pool.QueryRow(ctx, `
			INSERT INTO peer_limits AS kept VALUES ($1, $2, 1, 0) ON CONFLICT (key) DO UPDATE SET
				previous = CASE $2 - kept.minute WHEN 0 THEN kept.previous WHEN 1 THEN kept.hits ELSE 0 END,
				hits = CASE kept.minute WHEN $2 THEN kept.hits + 1 ELSE 1 END, minute = $2
			RETURNING hits, previous`, key, now/60).Scan(&hits, &previous)
		left := 60 - int(now%60)
		return perMinute - hits - previous*left/60, time.Duration(left) * time.Second, err
	}
}

// twoPolicies counts by visitor and by network, with Spotwatch's own hashing.
func twoPolicies(hit hitter) ([]echo.MiddlewareFunc, error) {
	keys := visitor.NewKeys("the peer's salt")
	proxies, err := visitor.ParseProxies("127.0.0.1")
	visitors, hasher := visitor.NewIdentifier(keys, proxies, slog.Default()), keys.Hasher("limiter")
	return []echo.MiddlewareFunc{func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			ctx, client := context.WithoutCancel(c.Request().Context()), visitors.Client(c.Request())
			own, network := client.Visitor(hasher), client.Network(hasher)
			remaining, reset, err := hit(ctx, "read:"+base64.RawURLEncoding.EncodeToString(own[:12]))
			if err != nil {
				return err
			}
			shared, _, err := hit(ctx, "read-net:"+base64.RawURLEncoding.EncodeToString(network[:12]))
			if err != nil {
				return err
			}
			if remaining = min(remaining, shared); remaining <= 0 {
				return echo.ErrTooManyRequests
			}
			header := c.Response().Header()
			header.Set("RateLimit-Limit", strconv.Itoa(perMinute))
			header.Set("RateLimit-Remaining", strconv.Itoa(remaining))
			header.Set("RateLimit-Reset", strconv.Itoa(int(reset.Seconds())))
			header.Set("RateLimit-Policy", strconv.Itoa(perMinute)+";w=60")
			return next(c)
		}
	}}, err
}
