package handlers_test

import (
	"fmt"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/apitest"
)

func TestALinkToASpotHasAnInertPreviewOfWhatIsPublic(t *testing.T) {
	t.Parallel()
	server := apitest.Start(t, "PUBLIC_URL=https://map.example.org")
	read := func(request *http.Request) string {
		server.CatchUp()
		reply, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer reply.Body.Close()
		require.Equal(t, http.StatusOK, reply.StatusCode)
		body, err := io.ReadAll(reply.Body)
		require.NoError(t, err)
		return string(body)
	}
	page := func(spot any) string {
		return read(server.Visitor().Request(http.MethodGet, fmt.Sprint("/?spot=", spot), nil))
	}

	public := server.Visitor().Report(apitest.JSON{"title": `"><script>x</script>`, "category": "robbery", "area": "Kalerwe", "description": "Two men"})
	shown := page(public.ID)
	assert.Contains(t, shown, `<meta property="og:title" content="&#34;&gt;&lt;script&gt;x&lt;/script&gt;">`)
	assert.Contains(t, shown, `<meta property="og:description" content="Robbery · Kalerwe · Two men">`)
	assert.Contains(t, shown, fmt.Sprintf(`<meta property="og:url" content="https://map.example.org/?spot=%d">`, public.ID))

	held := server.Visitor().Report(apitest.JSON{"website": "a filled honeypot"})
	for _, spot := range []any{held.ID, 999, "x", ""} {
		assert.NotContains(t, page(spot), "og:", spot)
	}

	for range 4 {
		server.Visitor().Vote(public.ID, 1).Expect(http.StatusOK)
	}
	for range 3 {
		server.Visitor().Post(public.Path("/flag"), apitest.JSON{"reason": "names_person"}).Expect(http.StatusOK)
	}
	withheld := page(public.ID)
	assert.Contains(t, withheld, `<meta property="og:description" content="Robbery">`)
	assert.Contains(t, withheld, `<meta property="og:title" content="Text withheld until a moderator has looked">`)
	assert.NotContains(t, withheld, "script&gt;")
	assert.Equal(t, "[…]", server.Visitor().Get(public.Path("")).Text("spot.title"))
	french := server.Visitor().With("Accept-Language", "fr").Request(http.MethodGet, fmt.Sprint("/?spot=", public.ID), nil)
	assert.Regexp(t, `og:title" content="Texte`, read(french))
}
