package spot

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
