// Package page serves the web page of a game that is compiled for js/wasm: compressed,
// cacheable, and with headers that keep an invite inside the browser. It must never
// log a request, list a folder, or serve anything but the files that it was given.
package page

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"regexp"
	"strings"
	"sync"
	"time"
)

// policy is the content security policy of every page. Scripts and styles must be files
// beside the page, and not inline. The only other places that it can reach are WebSockets,
// since a link may name any relay or mailbox. For a static host, repeat it in a meta element.
const policy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; " +
	"font-src 'self'; media-src 'self'; connect-src 'self' ws: wss:; base-uri 'none'; form-action 'none'"

var securityHeaders = map[string]string{
	"Content-Security-Policy":      policy + "; frame-ancestors 'none'", // which a meta element cannot say
	"Referrer-Policy":              "no-referrer",
	"X-Content-Type-Options":       "nosniff",
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
}

// Handler serves files, which must not change, with index.html at "/".
//
// Each file is compressed when it is first asked for, and then kept in memory. One
// named NAME.gz is served as NAME, which spares both.
func Handler(files fs.FS) http.Handler {
	h := handler{}
	// A folder that cannot be read has no files, and each request then says so.
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if hidden := strings.Contains("/"+name, "/."); err == nil && !entry.IsDir() && !hidden {
			h[strings.TrimSuffix(name, ".gz")] = sync.OnceValues(func() (*file, error) { return load(files, name) })
		}
		return nil
	})
	return h
}

// handler has each file by the name that it is served as.
type handler map[string]func() (*file, error)

type file struct {
	gzipped []byte
	etag    string
}

func load(files fs.FS, name string) (*file, error) {
	content, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, err
	}
	if path.Ext(name) != ".gz" {
		content = compress(content)
	}
	sum := sha256.Sum256(content)
	// The tag is weak because it stands for the file both compressed and not.
	return &file{gzipped: content, etag: fmt.Sprintf(`W/"%x"`, sum[:16])}, nil
}

func compress(content []byte) []byte {
	var gzipped bytes.Buffer
	w := gzip.NewWriter(&gzipped)
	_, _ = w.Write(content) // a buffer takes everything
	_ = w.Close()
	return gzipped.Bytes()
}

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range securityHeaders {
		w.Header().Set(name, value)
	}
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "This server only serves a page.", http.StatusMethodNotAllowed)
		return
	}
	name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "index.html")
	open, exists := h[name]
	if !exists {
		http.NotFound(w, r)
		return
	}
	f, err := open()
	if err != nil {
		http.Error(w, "That file cannot be read.", http.StatusInternalServerError)
		return
	}
	f.serve(w, r, name)
}

// acceptsGzip matches an Accept-Encoding that names gzip, with a weight above zero if it has one.
var acceptsGzip = regexp.MustCompile(`(?i)(^|,)\s*gzip\s*($|,|;\s*q=[0.]*[1-9])`)

func (f *file) serve(w http.ResponseWriter, r *http.Request, name string) {
	header := w.Header()
	header.Set("Content-Type", contentType(name))
	header.Set("Cache-Control", cacheControl(name))
	header.Set("Vary", "Accept-Encoding")
	header.Set("ETag", f.etag)
	if acceptsGzip.MatchString(r.Header.Get("Accept-Encoding")) {
		header.Set("Content-Encoding", "gzip")
		r.Header.Del("Range") // one request for many ranges could ask for the file many times over
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(f.gzipped))
		return
	}
	if plain, err := gzip.NewReader(bytes.NewReader(f.gzipped)); err != nil {
		http.Error(w, "That file is damaged.", http.StatusInternalServerError)
	} else if r.Method == http.MethodGet {
		_, _ = io.Copy(w, plain) // with the caller gone, there is nobody to tell
	}
}

func cacheControl(name string) string {
	if strings.HasPrefix(name, "immutable/") {
		return "public, max-age=31536000, immutable"
	}
	return "no-cache"
}

func contentType(name string) string {
	return cmp.Or(mime.TypeByExtension(path.Ext(name)), "application/octet-stream")
}
