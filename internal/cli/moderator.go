package cli

import (
	"bufio"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"time"

	"spotwatch/internal/auth"
	"spotwatch/internal/config"
)

type moderatorCommand struct {
	Add           addModeratorCommand  `cmd:"" help:"Create an account."`
	ResetPassword resetPasswordCommand `cmd:"" help:"Give an account a new password, and sign it out everywhere."`
}

// accountArguments has no password argument, since anyone on the machine can read a command line.
type accountArguments struct {
	Email         string `arg:"" help:"The account's e-mail address."`
	PasswordStdin bool   `help:"Read the password from standard input. Otherwise one is made up and printed."`
}

// apply runs a change that sets the account's password, and prints the sentence that it returns.
func (a accountArguments) apply(ctx context.Context, cfg config.Config, change func(accounts *auth.Service, password string) (string, error)) error {
	password := rand.Text()
	if a.PasswordStdin {
		lines := bufio.NewScanner(os.Stdin)
		if err := unlessInterrupted(ctx, func() error { lines.Scan(); return lines.Err() }); err != nil {
			return fmt.Errorf("read the password: %w", err)
		}
		password = lines.Text()
	}
	return withStore(ctx, cfg, func(d *database) error {
		outcome, err := change(auth.NewService(d.store, time.Now), password)
		if err != nil {
			return fmt.Errorf("%s: %w", a.Email, err)
		}
		say("%s", outcome)
		if !a.PasswordStdin {
			say("Password: %s", password)
		}
		return nil
	})
}

type addModeratorCommand struct {
	Account accountArguments `embed:""`
	Role    auth.Role        `enum:"moderator,admin" default:"moderator" help:"moderator, or admin to manage the team and the settings too."`
}

func (c addModeratorCommand) Run(ctx context.Context, cfg config.Config) error {
	return c.Account.apply(ctx, cfg, func(accounts *auth.Service, password string) (string, error) {
		added, err := accounts.Add(ctx, c.Account.Email, password, c.Role, auth.Account{})
		return fmt.Sprintf("Added %s as %s.", added.Email, added.Role), err
	})
}

type resetPasswordCommand struct {
	Account    accountArguments `embed:""`
	RemoveTOTP bool             `name:"remove-totp" help:"Also turn two-step sign-in off, for someone who has lost their app and their recovery codes."`
}

func (c resetPasswordCommand) Run(ctx context.Context, cfg config.Config) error {
	return c.Account.apply(ctx, cfg, func(accounts *auth.Service, password string) (string, error) {
		account, err := accounts.Find(ctx, c.Account.Email)
		if err == nil {
			_, err = accounts.Update(ctx, account.ID, auth.Update{Password: &password, RemoveTOTP: c.RemoveTOTP}, auth.Account{})
		}
		return fmt.Sprintf("%s has a new password, and is signed out everywhere.", account.Email), err
	})
}
