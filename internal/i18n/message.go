package i18n

// Message is something to tell a person, in a language that is chosen later. As an error, it reads in English.
type Message struct {
	key       string
	arguments []any
}

// M names a message by its file and key, followed by the name and value of each argument:
//
//	i18n.M("api.body.tooLarge", "size", 64)
//
// An argument may be another Message. Write the key and the names as literals, so that the tests can check them.
func M(key string, arguments ...any) Message { return Message{key: key, arguments: arguments} }

func (m Message) Error() string { return English().Text(m) }
