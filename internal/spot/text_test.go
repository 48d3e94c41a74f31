package spot_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/geo"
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
		"0772   -   123456", "0772      123456", "0772 ...... 123456", "+   256 772 123456", "0772−123−456", "0772:123:456", "0772'123'456",
		"0772’123ʼ456", "0772|123|456", "0772~123~456", "0772🙂123🙂456", "772.123.456", "772 100 200", "700 000 123", "700 468 000", "256,772,123,456",
		"07.01.12.13.14", "07-01-12-13-14", "07:01:12:13:14", "07/01/12/12/14", "0.772.123.456", "07.01 123456", "0750 200 300", "256 700 000 000",
		"011256772123456", "011 256 772 123456", "011 44 20 7946 0958", "000 254 712 345678", "0011 256 772 123456", "254 712 345000",
		"john @gmail.com", "john@ gmail.com", "john   @\u00a0 gmail.com", "JOHN @ MAK.AC.UG", "john @ web.de", "john @ 163.com", "john@gmail. com",
		"john@gmail dot com", "john [at] gmail [dot] com", "john@example.museum", "0772123456@example.org",
		"jo\u200bhn\u200b@\u200bgm\u200bail.\u200bc\u200bom", "zoe\u0308@exa\u0308mple.org\u0301", "john @ gmail.c\u00adom",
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
		"Plot 45 0772 123 456":                "Plot 45 [removed]",
		"Call him on 700 000 000":             "Call him on [removed]",
		"Plot 04 0772 123 456":                "Plot 04 [removed]",
		"Plot 41 256 772 123 456":             "Plot 41 [removed]",
		"05.03.26 21.30 0772 123 456":         "05.03.26 21.30 [removed]",
		"0772 123 456 3000-10000":             "[removed] 3000-10000",
		"To 256772123456 UGX 50,000":          "To [removed] UGX 50,000",
		"Robbed @ 9pm.john@gmail.com":         "Robbed @ [removed]",
		"775-068-763, 70000":                  "[removed], 70000",
		"772 123 456,701 123 456":             "[removed],[removed]",
		"Plot 45,0772123456":                  "Plot 45,[removed]",
		"1.0772123456":                        "1.[removed]",
		"Sent +256772123456 shillings":        "Sent [removed] shillings",
		"Plot 34 787520920":                   "Plot 34 [removed]",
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
		"They charge 3000-10000 for a boda", "3000-5000 2 times", "30 000 - 5 000", "300, 500, 700", "3250/12750", "stole 750 000 000",
		"Attack on 05.03.26 21.30", "07.03.26 21.30", "07-03-26 2130", "05.03.26 - 07.03.26", "05-03-26-07-03-26", "07.03.26 1200 people",
		"07.00-09.00, 17.00-19.00", "7.30, 8.15, 9.00", "0700-0800 12 men", "07:30:15 07:45:10", "SD 412/12/03/26", "CRB 41234/2026",
		"0.3475964N 32.5825201E", "0.34759641N 32.58252012E", "N0.34759641 E32.58252012", "0,3476 32,5825", "0,347596; 32,582520",
		"+3.90624764 +34.73337947", "+0.196 +33.057", "lng 29.70729491. 3 men", "CRB 384/2026, 18 March", "Patrols at 1155, 1225, 1335",
		`0°20'51.34704"N 32°34'57.07236"E`,
		"Robbed @ 9pm.They ran", "Robbed@9.30pm.They ran", "robbed @ 9pm.it was dark", "Robbed @ Bwaise.It was dark", "robbed @night.we ran",
	} {
		assert.Equal(t, text, stored(t, text, 600, spot.Uganda()))
	}
}

func TestRoundPriceRangesStay(t *testing.T) {
	prices := []int{500, 1000, 2500, 3000, 4500, 7000, 10_000, 25_000, 35_000, 70_000, 100_000, 256_000, 750_000, 2_000_000}
	for _, country := range []string{"UG", "KE", "GB", "US", ""} {
		for i, low := range prices {
			for _, high := range prices[i+1:] {
				for _, dash := range []string{"-", " – ", "/", ", "} {
					text := fmt.Sprintf("They charge %d%s%d for a boda", low, dash, high)
					assert.Equal(t, text, stored(t, text, 600, spot.Region{Country: country}), country)
				}
			}
		}
	}
}

func TestLocalNumbersFollowTheRegion(t *testing.T) {
	assert.Equal(t, "[removed] or [removed]", stored(t, "020 7946 0958 or 07700 900123", 600, spot.Region{Country: "GB"}))
	assert.Equal(t, "[removed] or [removed]", stored(t, "(415) 200-3000 or 415.555.2671", 600, spot.Region{Country: "US"}))
	assert.Equal(t, "[removed]", stored(t, "(415) 555-2671", 600, spot.Region{Country: "US"}))
	assert.Equal(t, "[removed], [removed], [removed]", stored(t, "0700 000000, +377 93 15 60 00, (415) 555-2671", 600, spot.Region{}))
}

func TestAnySpacingOfAMobileNumberIsRemoved(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		separator := []string{" ", "-", ".", " - ", ":", "'", "−", "      "}[random.IntN(8)]
		number := []string{"0", "+256", "256", "00256", "011256"}[random.IntN(5)]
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

func TestShorteningLeavesNoPhoneNumber(t *testing.T) {
	words := " " + strings.Repeat("x", 59) + " "
	assert.Equal(t, "[removed]"+words+"[removed]", stored(t, "a@b.co"+words+"0700000000123", 80, spot.Uganda()))
}

func FuzzText(f *testing.F) {
	f.Add("Call +256 (700) 000-000 or a@b.co on 04/03/2026\x00")
	f.Add("a@b.co " + strings.Repeat("x", 59) + " 0700000000123")
	f.Add("Plot 45 0772 123 456 @ 9pm.They took 3000-10000, 05.03.26 21.30, 0,3476 32,5825")
	f.Fuzz(func(t *testing.T, text string) {
		var issues spot.Issues
		got := issues.Text("note", text, 0, 80, spot.Uganda())
		assert.True(t, utf8.ValidString(got))
		assert.NotContains(t, got, "\x00")
		assert.LessOrEqual(t, utf8.RuneCountInString(got), 80)
		assert.Equal(t, got, stored(t, got, 80, spot.Uganda()))
	})
}

func TestNumbersAfterACallWordAreRemoved(t *testing.T) {
	for text, want := range map[string]string{
		"call 202-555-0100":                      "call [removed]",
		"call 772,123,456":                       "call [removed]",
		"Tel: 772,123,456.":                      "Tel: [removed].",
		"tel. no. 212 555 0100 3 times":          "tel. no. [removed] 3 times",
		"He called me from (202) 555 0100":       "He called me from [removed]",
		"WhatsApp (2025550100)":                  "WhatsApp ([removed])",
		"📞 555-0100":                             "📞 [removed]",
		"Piga 6 12 34 56 78":                     "Piga [removed]",
		"call 772,123,456 or 701,123,456":        "call [removed] or [removed]",
		"His number is 772,123,456":              "His number is [removed]",
		"A driver, 202-555-0100, saw it":         "A driver, [removed], saw it",
		"Ask 1-202-555-0100 or (202) 555-0199":   "Ask [removed] or [removed]",
		"Call 0.77212, 34.56":                    "Call [removed]",
		"At 0.7723451, 32.5 0772123456 answered": "At 0.7723451, 32.5 [removed] answered",
	} {
		assert.Equal(t, want, stored(t, text, 600, spot.Uganda()))
	}
	for _, text := range []string{
		"Stole a phone 1,500,000", "phone 772,123,456 UGX", "call 04/03/2026", "Called at 22:30 04.03.2026", "call 0700-0800", "Call 999/112/911",
		"case number 2026001234", "They charge 300-500-1000", "A hotel 2025550100", "Lost 772,123,456 to fraud",
	} {
		assert.Equal(t, text, stored(t, text, 600, spot.Uganda()))
	}
}

func TestCoordinatesStayInEveryCountry(t *testing.T) {
	haiti := spot.Region{Country: "HT", Bounds: geo.Box{West: -74.6, South: 18, East: -71.6, North: 20.1}}
	assert.Equal(t, "at 0.7723451, 32.5", stored(t, "at 0.7723451, 32.5", 600, spot.Uganda()))
	assert.Equal(t, "at 18.345678, -72.33", stored(t, "at 18.345678, -72.33", 600, haiti))
	assert.Equal(t, "at 18.345678, -72.33", stored(t, "at 18.345678, -72.33", 600, spot.Region{Country: "HT"}))

	random := rand.New(rand.NewPCG(3, 4))
	for _, region := range []spot.Region{
		spot.Uganda(), haiti,
		{Country: "BR", Bounds: geo.Box{West: -52, South: -31, East: -50, North: -29}},
		{Country: "DE", Bounds: geo.Box{West: 6, South: 47, East: 15, North: 55}},
		{Country: "ID", Bounds: geo.Box{West: 95, South: -11, East: 141, North: 6}},
	} {
		for range 500 {
			box := region.Bounds
			text := fmt.Sprintf("at %.*f%s%.*f today", 1+random.IntN(9), box.South+random.Float64()*(box.North-box.South),
				[]string{", ", ",", " ", "; ", " / "}[random.IntN(5)], 1+random.IntN(9), box.West+random.Float64()*(box.East-box.West))
			require.Equal(t, text, stored(t, text, 600, region), region.Country)
		}
	}
}
