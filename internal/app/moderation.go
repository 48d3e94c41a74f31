package app

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"spotwatch/handlers/admin"
	"spotwatch/internal/auth"
)

// setUpModeration wires the moderators' API, and sees to it that there is an admin or a way to become one.
func (a *App) setUpModeration(ctx context.Context) error {
	s := a.server
	accounts := auth.NewService(s.Store, s.Now)
	s.Admin = admin.Deps{
		Config: s.Config, Spec: s.Spec, Store: s.Store, Auth: accounts, Browsers: accounts.Browsers(s.Keys.Secret("browser")),
		Spots: s.Spots, Changes: s.Changes, Throttle: s.Throttle, Limiter: a.limiter, Visitors: s.Visitors, Now: s.Now, Alerts: s.Alerts,
		Roads: s.Roads,
	}
	if s.Config.AdminEmail != "" {
		return a.createAdmin(ctx, accounts)
	}
	token, err := accounts.OfferSetup(ctx)
	if token != "" {
		// Browsers keep a fragment to themselves, so no proxy logs the token.
		a.Notes = append(a.Notes, "Create the first admin with this one-time set-up link: "+s.Config.PublicURL+"/admin#/setup?token="+token)
	}
	return err
}

func (a *App) createAdmin(ctx context.Context, accounts *auth.Service) error {
	cfg := a.server.Config
	created, err := accounts.EnsureAdmin(ctx, cfg.AdminEmail, cfg.AdminPassword)
	if invalid, ok := errors.AsType[auth.InvalidError](err); ok {
		return fmt.Errorf("ADMIN_%s: %w", strings.ToUpper(invalid.Field), invalid.Problem)
	}
	if errors.Is(err, auth.ErrEmailTaken) {
		return errors.New("ADMIN_EMAIL: a moderator has this address already; choose another")
	}
	if created {
		a.Notes = append(a.Notes, "Created the admin "+auth.FoldEmail(cfg.AdminEmail)+". ADMIN_EMAIL and ADMIN_PASSWORD are no longer needed.")
	}
	return err
}
