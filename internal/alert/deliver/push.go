package deliver

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/SherClockHolmes/webpush-go"

	"spotwatch/db"
	"spotwatch/internal/alert"
)

const (
	// pushLifetime is how long a push service keeps a push for a phone that is offline.
	pushLifetime = 24 * time.Hour
	// pushBytes is the size that every push is padded to, so that its length says nothing. It holds the longest.
	pushBytes = 2048
	// tokenReuse is how long one signed token serves a push service. Apple refuses new ones more often than hourly.
	tokenReuse = 6 * time.Hour
)

// notification is a push's payload, which the service worker shows.
type notification struct {
	Title string `json:"title"`
	Body  string `json:"body"`
	URL   string `json:"url"`
	Tag   string `json:"tag"` // a push that is sent twice is shown once
}

func loadPushKeys(ctx context.Context, store *db.Store) (db.PushKeys, error) {
	private, public, err := webpush.GenerateVAPIDKeys()
	if err != nil {
		return db.PushKeys{}, err
	}
	return store.PushKeys(ctx, db.PushKeys{Private: private, Public: public})
}

// PushKey is the key that browsers subscribe with, or nil while push is off.
func (s *Service) PushKey() *string {
	if s.PushContact == "" {
		return nil
	}
	return &s.pushKeys.Public
}

func (s *Service) pushToWatch(ctx context.Context, job alert.WatchPushJob) error {
	to, err := s.Store.WatchSubscription(ctx, job.WatchID)
	if err != nil || to.Endpoint == "" {
		return err
	}
	spots, err := s.shownSpots(ctx, job.SpotIDs, to.Language)
	if spots = slices.DeleteFunc(spots, func(shown shownSpot) bool { return !shown.ActiveAt(s.Now()) }); err != nil || len(spots) == 0 {
		return err
	}
	return s.push(ctx, to, dangerNotification(s.Languages.Match(to.Language), spots))
}

func (s *Service) pushToModerator(ctx context.Context, job alert.ModeratorPushJob) error {
	to, err := s.Store.ModeratorSubscription(ctx, job.SubscriptionID)
	if err != nil || to.Endpoint == "" {
		return err
	}
	spots, surges, err := s.Store.Waiting(ctx)
	if err != nil || spots+surges == 0 {
		return err
	}
	return s.push(ctx, to, reviewNotification(s.Languages.Match(to.Language), spots, surges))
}

func (s *Service) push(ctx context.Context, to alert.Subscription, content notification) error {
	if s.PushContact == "" || !s.AllowsEndpoint(to.Endpoint) { // the settings have changed since it subscribed
		s.OnDelivery("push", alert.Blocked)
		return nil
	}
	payload, _ := json.Marshal(content)
	link, _ := url.Parse(to.Endpoint)
	sent, err := s.pushes.send(ctx, link.Host, func() (*http.Response, error) {
		return webpush.SendNotificationWithContext(ctx, payload,
			&webpush.Subscription{Endpoint: to.Endpoint, Keys: webpush.Keys{P256dh: to.Keys.P256dh, Auth: to.Keys.Auth}},
			&webpush.Options{
				HTTPClient: tokenCache{s}, Subscriber: s.PushContact, VAPIDPublicKey: s.pushKeys.Public, VAPIDPrivateKey: s.pushKeys.Private,
				TTL: int(pushLifetime.Seconds()), Urgency: webpush.UrgencyHigh, RecordSize: pushBytes,
			})
	})
	if err != nil {
		return err
	}
	if sent.status == http.StatusNotFound {
		sent.outcome = alert.Gone
	}
	if s.OnDelivery("push", sent.outcome); sent.outcome == alert.Gone {
		err = s.Store.EndSubscription(ctx, to)
	}
	return cmp.Or(err, sent.err())
}

// tokenCache sends each push service the same token for a while, where the library would sign one for every push.
type tokenCache struct{ *Service }

type token struct {
	header   string
	signedAt time.Time
}

func (k tokenCache) Do(request *http.Request) (*http.Response, error) {
	origin, fresh := request.URL.Scheme+request.URL.Host, token{request.Header.Get("Authorization"), time.Now()}
	kept, _ := k.tokens.LoadOrStore(origin, fresh)
	if time.Since(kept.(token).signedAt) > tokenReuse {
		k.tokens.Store(origin, fresh)
		kept = fresh
	}
	request.Header.Set("Authorization", kept.(token).header)
	return k.pushes.client.Do(request)
}
