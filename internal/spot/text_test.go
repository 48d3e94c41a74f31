package spot_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/spot"
)

func stored(t *testing.T, text string, maxLength int, region spot.Region) string {
	t.Helper()
	var issues spot.Issues
	text = issues.Text("description", text, 0, maxLength, region)
	require.Empty(t, issues)
	return text
}

func TestContactsAreRemoved(t *testing.T) {
	for _, contact := range []string{
		"0700 000000", "+256 (700) 000-000", "0772123456", "0772 123 456", "0772-123-456", "0772.123.456", "0772.123456",
		"077 212 3456", "07 72 12 34 56", "0 7 7 2 1 2 3 4 5 6", "(0772) 123456", "(+256) 772 123456", "+256772123456",
		"+ 256 772 123 456", "+256 (0) 772 123456", "+256.772.123.456", "256772123456", "256 772 123 456", "00256 772 123456",
		"772123456", "772 123 456", "0414 123456", "0800 100100", "0772–123–456", "0772 - 123 - 456", "0772/123/456", "0772_123_456",
		"0772,123,456", "0772\u00a0123\u200b456", "0772\n123456", "０７７２１２３４５６", "٠٧٧٢١٢٣٤٥٦", "O772123456", "o7oo 123 456",
		"0772 12.3456", "07 72 12 2019", "+254 712 345678", "+44 20 7946 0958", "+1 (415) 555-0134", "254712345678", "0699 123456",
		"okello@example.org", "First.Last+tag@mail.example.co.ug", "okello (at) example.org", "okello @ example.org", "zoë@exämple.org",
	} {
		assert.Equal(t, "Call [removed] now.", stored(t, "Call "+contact+" now.", 600, spot.Uganda()), contact)
	}
}

func TestTextAroundContactsStays(t *testing.T) {
	for text, want := range map[string]string{
		"0772123456/0701123456":               "[removed]/[removed]",
		"0772 123456 0701 123456":             "[removed] [removed]",
		"07721234560701123456":                "[removed]",
		"tel:0772123456.":                     "tel:[removed].",
		"call0772123456now":                   "call[removed]now",
		"(0772123456)":                        "([removed])",
		"On 12/03/2026 0772123456 rang":       "On 12/03/2026 [removed] rang",
		"0772123456 12/03/2026":               "[removed] 12/03/2026",
		"Plot 12 0772 123 456 3 men":          "Plot 12 [removed] 3 men",
		"Sent UGX 50,000 0772123456":          "Sent UGX 50,000 [removed]",
		"0772123456 UGX 50,000":               "[removed] UGX 50,000",
		"UGX 500 0772123456":                  "UGX 500 [removed]",
		"a@example.org,b@example.org; thanks": "[removed],[removed]; thanks",
	} {
		assert.Equal(t, want, stored(t, text, 600, spot.Uganda()))
	}
}

func TestOtherNumbersStay(t *testing.T) {
	for _, text := range []string{
		"2026-03-04", "04/03/2026", "04.03.2026", "04-03-2026 22:30", "07/03/26 07:15", "2026-03-04 2026-03-05", "03 04 2026 2200",
		"04/03/2026 - 07/03/2026", "2024-2026", "2019, 2020, 2021", "2026-03-04T22:30:00+03:00", "0700-0800 hrs", "from 0700 to 0800",
		"07.30-08.45", "UGX 1,500,000", "UGX 700 000 000", "700,000,000", "700000000/=", "Shs. 750000000", "1 500 000", "2500000", "$1,200.50",
		"50,000 - 100,000", "700.000.000 shillings", "0.3476, 32.5825", "0.347596 32.582520", "-0.6072,30.6545", "00.347596, 032.582520",
		"0.31234567 32.58123456", "+0.3476 +32.5825", "UBA 123X", "Plot 12-14, km 7", "Call 999 or 112", "SD REF 07/12/03/2026", "meet @ 5.30", "1 2 3 4 5 6 7 8 9",
	} {
		assert.Equal(t, text, stored(t, text, 600, spot.Uganda()))
	}
}

func TestLocalNumbersFollowTheRegion(t *testing.T) {
	assert.Equal(t, "[removed] or [removed]", stored(t, "020 7946 0958 or 07700 900123", 600, spot.Region{Country: "GB"}))
	assert.Equal(t, "[removed]", stored(t, "(415) 555-2671", 600, spot.Region{Country: "US"}))
	assert.Equal(t, "[removed], [removed], [removed]", stored(t, "0700 000000, +377 93 15 60 00, (415) 555-2671", 600, spot.Region{}))
}

func TestAnySpacingOfAMobileNumberIsRemoved(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		separator := []string{" ", "-", ".", " - "}[random.IntN(4)]
		number := []string{"0", "+256", "256", "00256"}[random.IntN(4)]
		for _, digit := range fmt.Sprintf("7%d%07d", []int{0, 5, 7, 8}[random.IntN(4)], random.IntN(10_000_000)) {
			if len(number) > 1 && random.IntN(3) == 0 {
				number += separator
			}
			number += string(digit)
		}
		require.Equal(t, "Ring [removed] today", stored(t, "Ring "+number+" today", 600, spot.Uganda()), number)
	}
}

func TestReplacementNeverOverflows(t *testing.T) {
	assert.Equal(t, strings.Repeat("é", 71)+"[removed]", stored(t, strings.Repeat("é", 73)+" a@b.co", 80, spot.Uganda()))
	crowded := stored(t, strings.Repeat("a@b.co ", 11), 80, spot.Uganda())
	assert.LessOrEqual(t, utf8.RuneCountInString(crowded), 80)
	assert.Empty(t, strings.ReplaceAll(crowded, "[removed]", ""))
}

func FuzzText(f *testing.F) {
	f.Add("Call +256 (700) 000-000 or a@b.co on 04/03/2026\x00")
	f.Fuzz(func(t *testing.T, text string) {
		var issues spot.Issues
		got := issues.Text("note", text, 0, 80, spot.Uganda())
		assert.True(t, utf8.ValidString(got))
		assert.NotContains(t, got, "\x00")
		assert.LessOrEqual(t, utf8.RuneCountInString(got), 80)
	})
}
