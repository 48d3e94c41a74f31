package spot

import (
	"regexp"
	"strings"
)

const removedMarker = "[removed]"

var emailAddress = regexp.MustCompile(`[\pL\pN._%+'-]+(?:[@＠]| @ | ?[(\[](?i:at)[)\]] ?)[\pL\pN-]+(?:\.[\pL\pN-]+)*\.\pL{2,}`)

// removeContacts keeps reports about places, not people. country says how local phone numbers look.
func removeContacts(text, country string) string {
	if strings.ContainsAny(text, "@＠([") {
		text = emailAddress.ReplaceAllLiteralString(text, removedMarker)
	}
	return removePhones(text, country)
}
