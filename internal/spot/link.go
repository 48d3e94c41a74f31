package spot

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/nyaruka/phonenumbers"

	"spotwatch/internal/i18n"
)

var (
	// phoneLink matches a link to a chat, and any link with a parameter that is named for a phone number.
	phoneLink = regexp.MustCompile(`(?i)(?:` +
		`\b(?:wa\.me(?:/c|/p/\d+)?|whatsapp\.com/send|t\.me|telegram\.me|signal\.me/#p|viber\.(?:me|click)|zalo\.me|truecaller\.com/[a-z/-]+)\.?(?::\d+)?/+` +
		`|[?&#](?:phone|phone_?number|tel|mobile|msisdn|whatsapp)=|\b(?:tel|sms):)[+( ]*(?:\d[-(). +]*){7}`)
	addressInLink = regexp.MustCompile(`[\pL\pN]@([\pL\pN.-]+)`)
	percentEscape = regexp.MustCompile(`%(?:25)*[[:xdigit:]]{2}`)
)

// checkSourceURL drops a link that holds a contact, as [Issues.Text] does with a contact in a text.
func checkSourceURL(issues *Issues, link string, region Region) *string {
	if link == "" {
		return nil
	}
	scheme, _, _ := strings.Cut(strings.ToLower(link), "://")
	parsed, err := url.Parse(link)
	switch {
	case utf8.RuneCountInString(link) > MaxSourceURL:
		issues.Add(CodeTooBig, "source_url", atMost(MaxSourceURL))
	case scheme != "http" && scheme != "https":
		issues.Add(CodeInvalidValue, "source_url", i18n.M("api.issue.link"))
	case strings.ContainsFunc(link, unicode.IsSpace):
		issues.Add(CodeInvalidValue, "source_url", i18n.M("api.issue.linkSpaces"))
	case err != nil, parsed.Hostname() == "", link != cleanText(link):
		issues.Add(CodeInvalidValue, "source_url", i18n.M("api.issue.linkBroken"))
	case parsed.User != nil:
		issues.Add(CodeInvalidValue, "source_url", i18n.M("api.issue.linkPassword"))
	case holdsContact(link, region):
		return nil
	}
	return &link
}

// holdsContact asks for more proof than a text needs, because links are full of long ids.
func holdsContact(link string, region Region) (found bool) {
	// Links to redirectors hold other links, escaped once more.
	link = percentEscape.ReplaceAllStringFunc(link, func(escape string) string {
		character, _ := url.PathUnescape("%" + escape[len(escape)-2:]) // the pattern lets only valid escapes through
		return character
	})
	if phoneLink.MatchString(link) {
		return true
	}
	for _, match := range addressInLink.FindAllStringSubmatch(link, -1) {
		found = found || commonDomain.MatchString(match[1])
	}
	outsideCoordinates(link, region, func(part string) string {
		for text := range strings.FieldsFuncSeq(part, func(r rune) bool { return strings.ContainsRune("/?&=#", r) }) {
			for _, run := range digitRuns(text) {
				markFigures(text, run)
				found = found || slices.ContainsFunc(findPhones(run, region.Country), func(phone []digitGroup) bool {
					return isMobileNumber(text, phone, region.Country)
				})
			}
		}
		return part
	})
	return found
}

// isMobileNumber is true of a number that opens with a plus, a zero or the country's code, and is no piece of a
// longer word, such as a hexadecimal id.
func isMobileNumber(text string, phone []digitGroup, country string) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:phone[0].start])
	after, _ := utf8.DecodeRuneInString(text[phone[len(phone)-1].end:])
	var joined strings.Builder
	for _, group := range phone {
		joined.WriteString(group.digits)
	}
	digits := joined.String()
	if unicode.IsLetter(before) || unicode.IsLetter(after) {
		return false
	}
	if before == '+' && validPhone("+"+digits, "") {
		return true
	}
	number, err := phonenumbers.Parse(digits, country)
	return err == nil && (digits[0] == '0' || hasCountryCode(digits, country)) && phonenumbers.GetNumberType(number) == phonenumbers.MOBILE
}
