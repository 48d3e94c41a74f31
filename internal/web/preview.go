package web

import (
	"bytes"
	"html/template"
	"net/http"
	"strconv"
)

// Preview is what a chat app or a social network shows for a link to a spot.
type Preview struct {
	Title       string
	Description string
}

var openGraphTags = template.Must(template.New("").Parse(`<meta property="og:type" content="website">
<meta property="og:site_name" content="Spotwatch">
<meta property="og:title" content="{{.Title}}">
<meta property="og:description" content="{{.Description}}">
<meta property="og:url" content="{{.URL}}">
<meta property="og:image" content="{{.Image}}">
</head>`))

// withPreview adds Open Graph tags to the map page if the request names a public spot.
func (o Options) withPreview(page *asset, edition *edition, r *http.Request) *asset {
	id, err := strconv.ParseInt(r.URL.Query().Get("spot"), 10, 64)
	if err != nil {
		return page
	}
	preview, found := o.Preview(edition.language, id)
	if !found {
		return page
	}
	var tags bytes.Buffer
	must(&tags, openGraphTags.Execute(&tags, struct {
		Preview
		URL, Image string
	}{preview, o.PublicURL + "/?spot=" + strconv.FormatInt(id, 10), o.PublicURL + must(edition.staticURL("shared/icon-512.png"))}))
	return newAsset(page.name, bytes.Replace(page.source, []byte("</head>"), tags.Bytes(), 1))
}
