package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"text/tabwriter"

	"spotwatch/internal/config"
	"spotwatch/ratelimit"
)

type limitsCommand struct {
	Show  showLimitsCommand  `cmd:"" default:"1" help:"Print the limits that RATE_LIMITS puts in force. This is the default."`
	Reset resetLimitsCommand `cmd:"" help:"Clear the counters of one policy, or of all."`
}

type showLimitsCommand struct{}

func (showLimitsCommand) Run(cfg config.Config) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "POLICY\tLIMIT\tPER\tCOUNTS")
	for _, policy := range cfg.RateLimits {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", policy.Name, policy.Rate, policy.Per, policy.Covers)
	}
	return table.Flush()
}

type resetLimitsCommand struct {
	Policy string `arg:"" optional:"" help:"A name from the table, such as login."`
}

func (c resetLimitsCommand) Run(ctx context.Context, cfg config.Config) error {
	if _, err := cfg.RateLimits.Find(c.Policy); c.Policy != "" && err != nil {
		return err
	}
	if cfg.LimitsInMemory {
		return errors.New("with RATE_LIMIT_STORE=memory the counters are inside each server: restart it to clear them")
	}
	return withStore(ctx, cfg, func(d *database) error {
		counters, err := ratelimit.Reset(ctx, d.url, c.Policy)
		if err == nil {
			say("Cleared the counters of %s (%d).", cmp.Or(c.Policy, "every policy"), counters)
		}
		return err
	})
}
