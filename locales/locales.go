// Package locales holds the built-in message files: a folder for each language, as docs/languages.md describes.
package locales

import "embed"

// Files are named as in sw/api.json.
//
//go:embed */*.json
var Files embed.FS
