package spot

import "unicode"

const removedMarker = "[removed]"

// removeContacts keeps reports about places, not people. Beyond [removePlainContacts] it weighs the context of a
// number: coordinates stay, and any number after a word such as "call" goes.
func removeContacts(text string, region Region) string {
	return outsideCoordinates(removeEmails(text), region, func(part string) string {
		return removePhones(removeAnnouncedPhones(part, region), region.Country)
	})
}

// removePlainContacts removes what is a contact by its form alone. Addresses go first, because one may hold a phone
// number. The stored hashes of imported rows depend on its result, so a new rule belongs in [removeContacts].
func removePlainContacts(text, country string) string {
	return removePhones(removeEmails(text), country)
}

// mayHoldContact is a quick test that most texts fail: they have no at sign, bracket or run of digits.
func mayHoldContact(text string) bool {
	digits := 0
	for _, r := range text {
		switch {
		case r == '@', r == '(', r == '[', r == '＠', r == '﹫':
			return true
		case r >= '0' && r <= '9', r > unicode.MaxASCII && unicode.IsDigit(r):
			digits++
		}
	}
	return digits >= minPhoneDigits-2 // Two may be written as the letter O.
}
