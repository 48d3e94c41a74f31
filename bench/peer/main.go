// Command peer is what Spotwatch is timed against: plain Echo handlers, behind the limiter that LIMITER names.
package main

import (
	"context"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/labstack/echo/v4"
)

func main() { log.Fatal(serve()) }

func serve() error {
	config, err := pgxpool.ParseConfig(os.Getenv("DATABASE_URL"))
	if err != nil {
		return err
	}
	config.MaxConns = 16
	config.ConnConfig.RuntimeParams["synchronous_commit"] = "off" // as Spotwatch's counters have
	config.ConnConfig.RuntimeParams["jit"] = "off"
	pool, err := pgxpool.NewWithConfig(context.Background(), config)
	if err != nil {
		return err
	}

	e := echo.New()
	limiter, err := newLimiter(os.Getenv("LIMITER"), pool)
	if err != nil {
		return err
	}
	limit, err := limiter.middleware()
	if err != nil {
		return err
	}
	stats := []byte(os.Getenv("STATS"))
	e.GET("/api/stats", func(c echo.Context) error { return c.JSONBlob(http.StatusOK, stats) }, limit...)
	e.GET("/api/ready", func(c echo.Context) error { return c.NoContent(http.StatusOK) })
	if os.Getenv("INDEX") != "" {
		if err := (reads{pool}).register(e); err != nil {
			return err
		}
	}

	listener, err := net.Listen("tcp", os.Getenv("ADDR"))
	if err != nil {
		return err
	}
	fmt.Printf("listening on http://%s\n", listener.Addr())
	return http.Serve(listener, e)
}
