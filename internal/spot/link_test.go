package spot

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLinksWithContactsAreDropped(t *testing.T) {
	for _, link := range []string{
		"https://wa.me/256772000111", "https://WA.ME/+1-202-555-0100?text=hi", "https://wa.me/c/12025550100", "https://wa.me/p/77/12025550100",
		"https://api.whatsapp.com/send?phone=%2B12025550100", "https://web.whatsapp.com/send/?text=a&phone=12025550100",
		"https://t.me/+12025550100", "https://signal.me/#p/+12025550100", "https://www.truecaller.com/search/ug/772000111",
		"https://l.example.org/?u=https%253A%252F%252Fwa.me%252F12025550100", "https://example.org/call-0772-000-111",
		"https://example.org/pay/256772000111", "https://example.org/?q=%2B44%2020%207946%200958", "https://example.org/#0772000111",
		"https://example.org/?to=okello%40example.org", "https://mail.example.org/okello@gmail.com/inbox",
	} {
		kept, err := checkLink(link)
		require.NoError(t, err, link)
		assert.Nil(t, kept, link)
	}
}

func TestOtherLinksStay(t *testing.T) {
	for _, link := range []string{
		"https://news.example/uganda/news/national/two-killed-at-junction-4567890", "https://news.example/2026/03/07/72000111/story",
		"https://x.com/police/status/1772000111222333444", "https://www.facebook.com/story.php?story_fbid=772000111&id=100064772000111",
		"https://www.google.com/maps/@0.7723451,32.5,17z", "https://www.openstreetmap.org/#map=19/0.772345123/32.5825",
		"https://medium.com/@john.doe/a-0772000111ab", "https://example.org/photo@2x.png", "https://t.me/c/1772000111/42",
		"https://chat.whatsapp.com/AbC123", "https://example.org/?t=1774951200", "HTTPS://example.org/a%20b",
	} {
		kept, err := checkLink(link)
		require.NoError(t, err, link)
		assert.Equal(t, &link, kept)
	}
}

func TestABadLinkIsToldItsFault(t *testing.T) {
	for link, want := range map[string]string{
		"https://example.org/a b": "no spaces", "https://exa mple.org": "no spaces", "example.org/a": "starts with http://",
		"javascript:alert(1)": "starts with http://", "https://": "well-formed", "https://example.org/100%": "well-formed",
		"https://me:secret@example.org": "user name or password",
	} {
		_, err := checkLink(link)
		assert.ErrorContains(t, err, want, link)
	}
}

func checkLink(link string) (*string, error) {
	var issues Issues
	kept := checkSourceURL(&issues, link, Uganda())
	return kept, issues.Err()
}
