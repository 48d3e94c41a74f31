// Package cli is the command line. A command reads the settings, opens the database and calls another package.
package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"spotwatch/internal/config"
)

const description = `A community danger map server.

Settings come from the environment: see docs/configuration.md. With none, Spotwatch serves on 127.0.0.1:3000 from a Postgres of its own. Every command works while the server runs.`

// Exit statuses.
const (
	failed      = 1
	misused     = 2
	interrupted = 130
)

type commands struct {
	Serve      serveCommand      `cmd:"" default:"withargs" help:"Run the server. This is the default."`
	Import     importCommand     `cmd:"" help:"Add spots from a CSV, TSV, xlsx, GeoJSON, JSON, KML or KMZ file, or undo an import."`
	Export     exportCommand     `cmd:"" help:"Write the public spots to standard output."`
	Roads      roadsCommand      `cmd:"" help:"Load, show or drop the built-in roads and place names."`
	Backup     backupCommand     `cmd:"" help:"Save the whole database to a file."`
	Restore    restoreCommand    `cmd:"" help:"Fill the database from a backup."`
	Moderator  moderatorCommand  `cmd:"" help:"Manage moderators' accounts."`
	Categories categoriesCommand `cmd:"" help:"Show or replace the kinds of danger that people can report."`
	Limits     limitsCommand     `cmd:"" help:"Show the rate limits, or clear their counters."`
	Salt       saltCommand       `cmd:"" help:"Show or replace the secret behind the hashes of visitors."`
	Version    versionCommand    `cmd:"" help:"Print the version."`
}

// openAPI is the text of openapi.yaml.
type openAPI []byte

// Main runs the command in os.Args and returns its exit status.
func Main(spec []byte) int {
	ctx := untilSignalled()
	parser := kong.Must(&commands{}, kong.Name("spotwatch"), kong.Description(description),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(openAPI(spec)),
		kong.BindToProvider(loadSettings))
	args := os.Args[1:]
	if len(args) > 0 && args[0] == "help" {
		args = append(args[1:], "--help")
	} else if slices.Equal(args, []string{"--version"}) {
		args = []string{"version"}
	}
	command, err := parser.Parse(args)
	if err != nil {
		tell("spotwatch: %v\nRun `spotwatch --help` for the commands and their options.", err)
		return misused
	}
	switch err := command.Run(); {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		tell("spotwatch: interrupted")
		return interrupted
	case outputClosed(err):
		return failed
	default:
		tell("spotwatch: %v", err)
		return failed
	}
}

// outputClosed recognises the end of `spotwatch export | head`, which needs no message.
func outputClosed(err error) bool {
	failure, ok := errors.AsType[*os.PathError](err)
	return ok && failure.Path == os.Stdout.Name() && errors.Is(failure, syscall.EPIPE)
}

// untilSignalled turns the signals that would end the process into the end of a context, so that a command still
// stops the embedded Postgres.
func untilSignalled() context.Context {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // by nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, release := signal.NotifyContext(context.Background(), signals...)
	// A later signal ends the process at once. One sent to both the process and its group must not count twice.
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, release) })
	return ctx
}

func loadSettings() (config.Config, error) {
	cfg, err := config.Load(os.Getenv)
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: cfg.LogLevel})))
	return cfg, err
}

// say prints a line of a command's result.
func say(format string, args ...any) { fmt.Printf(format+"\n", args...) }

// tell prints a line that a script should not take for the result.
func tell(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }
