package main

import (
	"context"
	"crypto/tls"
	"encoding/base64"
	"log/slog"
	"net"
	"os"
	"strconv"
	"time"

	"github.com/go-redis/redis_rate/v10"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/labstack/echo/v4"
	"github.com/redis/go-redis/v9"
	"github.com/redis/rueidis"

	"spotwatch/internal/visitor"
)

// perMinute is too high to refuse anyone. A far higher one would have Redis's keys expire as they are written.
const perMinute = 1_000_000

// A limiter counts one request against a visitor's key and a network's, and reports the tighter of the two budgets.
type limiter func(ctx context.Context, keys []string) (remaining int, reset time.Duration, err error)

// A keyLimiter counts one request against one key.
type keyLimiter func(ctx context.Context, key string) (remaining int, reset time.Duration, err error)

// newLimiter returns nil for "none".
func newLimiter(name string, pool *pgxpool.Pool) (limiter, error) {
	switch name {
	case "lua":
		return onLuaScript()
	case "redis_rate":
		return keyByKey(onRedisRate()), nil
	case "upsert":
		_, err := pool.Exec(context.Background(), `
			CREATE TABLE IF NOT EXISTS peer_limits (key text COLLATE "C" PRIMARY KEY, minute bigint, hits integer, previous integer) WITH (fillfactor = 50)`)
		return keyByKey(onUpserts(pool)), err
	default:
		return nil, nil
	}
}

// slidingWindows checks two sliding-window counters, and charges both or neither, as Spotwatch does.
// KEYS are each counter's current and previous minute. ARGV are the limit, and the share of the previous minute that counts.
var slidingWindows = rueidis.NewLuaScript(`
	local counts = redis.call('MGET', unpack(KEYS))
	local used = math.max((counts[1] or 0) + (counts[2] or 0) * ARGV[2], (counts[3] or 0) + (counts[4] or 0) * ARGV[2])
	local remaining = math.floor(ARGV[1] - used - 1)
	if remaining >= 0 then
		for i = 1, 3, 2 do
			if redis.call('INCR', KEYS[i]) == 1 then redis.call('EXPIRE', KEYS[i], 120) end
		end
	end
	return remaining`)

// onLuaScript is Redis at its best: one script for both keys, with concurrent requests pipelined on one connection.
func onLuaScript() (limiter, error) {
	client, err := rueidis.NewClient(rueidis.ClientOption{
		InitAddress: []string{os.Getenv("REDIS_SOCKET")}, ForceSingleClient: true, DisableCache: true, AlwaysPipelining: true,
		DialCtxFn: func(ctx context.Context, socket string, dialer *net.Dialer, _ *tls.Config) (net.Conn, error) {
			return dialer.DialContext(ctx, "unix", socket)
		},
	})
	return func(ctx context.Context, keys []string) (int, time.Duration, error) {
		now := time.Now().Unix()
		current, previous, left := strconv.FormatInt(now/60, 36), strconv.FormatInt(now/60-1, 36), 60-now%60
		remaining, err := slidingWindows.Exec(ctx, client,
			[]string{keys[0] + current, keys[0] + previous, keys[1] + current, keys[1] + previous},
			[]string{strconv.Itoa(perMinute), strconv.FormatFloat(float64(left)/60, 'f', 3, 64)}).AsInt64()
		return int(remaining), time.Duration(left) * time.Second, err
	}, err
}

// keyByKey makes one round trip for each key, in turn.
func keyByKey(hit keyLimiter) limiter {
	return func(ctx context.Context, keys []string) (int, time.Duration, error) {
		own, reset, err := hit(ctx, keys[0])
		if err != nil {
			return 0, 0, err
		}
		shared, _, err := hit(ctx, keys[1])
		return min(own, shared), reset, err
	}
}

func onRedisRate() keyLimiter {
	rates := redis_rate.NewLimiter(redis.NewClient(&redis.Options{Network: "unix", Addr: os.Getenv("REDIS_SOCKET"), PoolSize: 64}))
	return func(ctx context.Context, key string) (int, time.Duration, error) {
		result, err := rates.Allow(ctx, key, redis_rate.PerMinute(perMinute))
		if err != nil {
			return 0, 0, err
		}
		return result.Remaining, result.ResetAfter, nil
	}
}

func onUpserts(pool *pgxpool.Pool) keyLimiter {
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

// middleware counts by visitor and by network, with Spotwatch's own hashing.
func (hit limiter) middleware() ([]echo.MiddlewareFunc, error) {
	if hit == nil {
		return nil, nil
	}
	keys := visitor.NewKeys("the peer's salt")
	proxies, err := visitor.ParseProxies("127.0.0.1")
	visitors, hasher := visitor.NewIdentifier(keys, proxies, slog.Default()), keys.Hasher("limiter")
	return []echo.MiddlewareFunc{func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			ctx, client := context.WithoutCancel(c.Request().Context()), visitors.Client(c.Request())
			own, network := client.Visitor(hasher), client.Network(hasher)
			remaining, reset, err := hit(ctx, []string{
				"read:" + base64.RawURLEncoding.EncodeToString(own[:12]), "read-net:" + base64.RawURLEncoding.EncodeToString(network[:12]),
			})
			if err != nil {
				return err
			}
			if remaining < 0 {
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
