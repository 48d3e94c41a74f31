package spot

import (
	"regexp"
	"strings"
)

// certainty is how sure it is that digits belong to a figure that a report needs:
// a date, time, price, coordinate or case number.
type certainty int

const (
	noFigure     certainty = iota
	likelyFigure           // it could also be a piece of a phone number
	sureFigure
)

const (
	maxFigureBytes = 64 // Looking no further keeps the work linear.
	maxBytesBefore = 24

	rangeDash = ` ?[\p{Pd}−~] ?`

	dayPattern   = `(?:0?[1-9]|[12]\d|3[01])`
	monthPattern = `(?:0?[1-9]|1[0-2])`
	yearPattern  = `(?:19|20)\d\d`
	dayAndMonth  = `(?:` + dayPattern + `[-/.]` + monthPattern + `|` + monthPattern + `[-/.]` + dayPattern + `)`
	datePattern  = `(?:` + yearPattern + `[-/.]` + dayAndMonth + `|` + dayAndMonth + `[-/.](?:` + yearPattern + `|\d\d))`

	hourPattern = `(?:[01]?\d|2[0-4])`
	timePattern = hourPattern + `[.:][0-5]\d`
	roundTime   = `(?:[01]\d|2[0-4])[0-5][05]`

	currency    = `(?:ugx|ush?s?|k?shs?|kes|tzs|rwf|usd|eur|gbp)`
	amount      = `(?:[1-9]\d{0,2}(?:[ ,.'’]\d{3})+|[1-9]\d*00|[1-9]\d{0,8})`
	roundAmount = `(?:[1-9]\d{0,2}000+|[1-9]\d{1,2}[05]0)`

	degrees = `(?:0?\d?\d|1[0-7]\d)`
)

var (
	sureFigures = figurePattern(
		`(?:\d\d?|[1-9]\d\d)/`+dayPattern+`/`+monthPattern+`/(?:`+yearPattern+`|\d\d)`, // a police station's diary entry
		datePattern+`(?:-`+datePattern+`)?`,
		dayPattern+` `+dayPattern+` `+yearPattern,
		timePattern+rangeDash+timePattern,
		roundTime+`(?:(?:`+rangeDash+`|, )`+roundTime+`)+`,
		hourPattern+`:[0-5]\d(?::[0-5]\d)?`,
		hourPattern+`\.?[0-5]\d ?(?:hrs?|hours|am|pm)\b`,
		degrees+`[.,]\d{4,}[ ,;/]+[-−+]?`+degrees+`[.,]\d{4,}`,
		degrees+`[.,]\d{3,}(?:°| ?[NSEW]\b)`,
		`[0-5]?\d['′’] ?[0-5]?\d[.,]\d+["″”]`, // minutes and seconds of arc
		roundAmount+rangeDash+roundAmount,
		amount+` ?(?:/=|/-|(?:shillings?|dollars?|euros?|pounds?)\b)`,
		amount+` ?`+currency+`\.?(?:$|[^\w .:]| [^\d ])`, // with a number after it, the currency is that number's
		`[1-9]\d{0,2}(?:,\d{3},\d{3}|,\d\d0)(?:,000)*`,
	)
	likelyFigures = figurePattern(
		`[1-9]\d{0,2}(?:[ .'’]000)+`,
		`[1-9]\d?[ .'’]\d[05]0(?:[ .'’]000)*`,
		`[1-9]\d{0,2},\d{3}`,
		`(?:0|[1-9]\d?|1[0-7]\d)[.,](?:\d{3,8}|\d{13,})`, // the lengths between are those of "1.0772123456"
		timePattern,
		`[1-9]\d{0,4}/`+yearPattern, // a case number
		`[1-9]00(?:(?:`+rangeDash+`|/|, )(?:`+roundAmount+`|[1-9]00))+`,
		roundAmount, yearPattern,
	)
	priceAfterCurrency = figurePattern(amount)
	endsInCurrency     = regexp.MustCompile(`(?i)(?:\b` + currency + `[.:]?|\p{Sc}) ?$`)
	endsInCallWord     = regexp.MustCompile(`(?i)\b(?:call|ring|dial|tel|phone|whatsapp|contact|number)(?: (?:me|us|him|her|them))?(?: (?:on|is))?[.: ]*$`)
)

// figurePattern matches the first of forms that opens a text and leaves no digit over.
func figurePattern(forms ...string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(` + strings.Join(forms, "|") + `)(?:\D|$)`)
}

// markFigures says of each group in a run whether it belongs to a figure.
func markFigures(text string, run []digitGroup) {
	before := textBefore(run[0])
	if endsInCurrency.MatchString(before) {
		markFigure(text, run, 0, priceAfterCurrency, sureFigure)
	}
	for i := range run {
		markFigure(text, run, i, sureFigures, sureFigure)
	}
	if endsInCallWord.MatchString(before) { // After "call", a doubtful figure is a phone number.
		return
	}
	for i := range run {
		markFigure(text, run, i, likelyFigures, likelyFigure)
	}
}

func textBefore(group digitGroup) string { return group.gap[max(0, len(group.gap)-maxBytesBefore):] }

// markFigure marks the figure that starts at run[first], if there is one.
func markFigure(text string, run []digitGroup, first int, pattern *regexp.Regexp, figure certainty) {
	if run[first].figure != noFigure {
		return
	}
	start := run[first].start
	match := pattern.FindStringSubmatchIndex(text[start:min(len(text), start+maxFigureBytes)])
	if match == nil {
		return
	}
	last := first
	for last+1 < len(run) && run[last+1].end <= start+match[3] {
		last++
	}
	if last > first && (isMidNumber(run, first) || isMidNumber(run, last)) {
		return
	}
	for i := first; i <= last; i++ {
		run[i].figure = max(run[i].figure, figure)
	}
}

// isMidNumber is true of a group with the same punctuation on both sides. No figure ends there: 07.01.12.34.56 holds no date.
func isMidNumber(run []digitGroup, i int) bool {
	return i > 0 && i+1 < len(run) && run[i].gap == run[i+1].gap && run[i].gap != " "
}
