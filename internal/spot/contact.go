package spot

const removedMarker = "[removed]"

// removeContacts keeps reports about places, not people. country says how local phone numbers look.
// Addresses go first, because one may hold a phone number.
func removeContacts(text, country string) string {
	return removePhones(removeEmails(text), country)
}
