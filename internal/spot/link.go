package spot

import (
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"
)

func checkSourceURL(issues *Issues, link string, _ Region) *string {
	if link == "" {
		return nil
	}
	parsed, err := url.Parse(link)
	switch {
	case utf8.RuneCountInString(link) > MaxSourceURL:
		issues.Add(CodeTooBig, "source_url", atMost(MaxSourceURL))
	case err != nil, parsed.Scheme != "http" && parsed.Scheme != "https", parsed.Hostname() == "",
		link != cleanText(link), strings.ContainsFunc(link, unicode.IsSpace):
		issues.Add(CodeInvalidValue, "source_url", "must be a link that starts with http:// or https://")
	case parsed.User != nil:
		issues.Add(CodeInvalidValue, "source_url", "must not hold a user name or password")
	}
	return &link
}
