package handlers_test

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/apitest"
	"spotwatch/internal/demo"
	"spotwatch/internal/spot"
)

func TestExportsHoldThePublicSpotsAsInertText(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, "DATA_LICENSE=CC-BY-4.0")
	s.Visitor().Report(apitest.JSON{"title": "=1+1", "lat": -0.6072, "lng": 30.6545})
	s.Visitor().Report(apitest.JSON{"category": "murder"})
	s.Visitor().Report(apitest.JSON{"website": "held for review"})

	rows, err := csv.NewReader(bytes.NewReader(s.Visitor().Get("/api/export.csv?category=robbery").Expect(http.StatusOK).Body)).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 2)
	assert.Equal(t, []string{"title", "description", "lat"}, rows[0][1:4])
	assert.Equal(t, []string{"'=1+1", "", "-0.6072"}, rows[1][1:4])

	assert.Regexp(t, "^\ufeffid,title,", string(s.Visitor().Get("/api/export.csv?bom=1").Expect(http.StatusOK).Body))
	assert.Equal(t, "id", rows[0][0])

	features := s.Visitor().Get("/api/export.geojson").Expect(http.StatusOK)
	assert.Len(t, features.List("features"), 2)
	assert.Equal(t, "=1+1", features.Text("features.1.properties.title"))
	assert.Equal(t, []any{30.6545, -0.6072}, features.List("features.1.geometry.coordinates"))
	assert.Equal(t, "CC-BY-4.0", features.Text("license"))
}

func TestTheFeedHasTheNewestHundred(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, "DATA_LICENSE=CC-BY-4.0")
	s.Seed(demo.Spots(4, 250, spot.Uganda(), s.Now())...)
	const markup = `<b onclick="x">&amp;]]>`
	s.Visitor().Report(apitest.JSON{"title": markup, "severity": 1})
	s.Visitor().Report(apitest.JSON{"website": "held for review"})

	var feed struct {
		Rights string   `xml:"rights"`
		Titles []string `xml:"entry>title"`
	}
	require.NoError(t, xml.Unmarshal(s.Visitor().Get("/api/feed.atom").Expect(http.StatusOK).Body, &feed))
	require.Len(t, feed.Titles, 100)
	assert.Equal(t, markup, feed.Titles[0])
	assert.Equal(t, "CC-BY-4.0", feed.Rights)
}
