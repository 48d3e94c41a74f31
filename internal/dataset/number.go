package dataset

import (
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// plain turns full-width digits, no-break spaces and typographic dashes into ASCII.
func plain(text string) string { return dashes.Replace(norm.NFKC.String(text)) }

var dashes = strings.NewReplacer("−", "-", "–", "-")

// plainNumber reads a number as programs write it. ParseFloat alone would take "Inf" and "0x1p2" too.
func plainNumber(text string) (float64, bool) {
	if strings.Trim(text, "0123456789.+-eE") != "" {
		return 0, false
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil
}

// parseNumber takes a comma as the decimal mark. That is no guess: as thousands, no severity would be in range.
func parseNumber(text string) (float64, bool) {
	if number, ok := plainNumber(text); ok {
		return number, true
	}
	return plainNumber(strings.Replace(plain(text), ",", ".", 1))
}

// parseWhole refuses 1.000 and 1,000, which may be one or a thousand.
func parseWhole(text string) (int64, bool) {
	number, ok := parseNumber(text)
	mark := strings.LastIndexAny(text, ".,")
	return int64(number), ok && number == math.Trunc(number) && math.Abs(number) < 1<<53 && (mark < 0 || len(text)-mark != len(",000"))
}
