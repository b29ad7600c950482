package page

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"
)

var site = Handler(fstest.MapFS{
	"index.html":                {Data: []byte("<p>hello")},
	"start.js":                  {Data: []byte("start()")},
	"immutable/1/game.wasm.gz":  {Data: compress([]byte("program"))},
	".git/config":               {Data: []byte("secret")},
	"immutable/1/.hidden.notes": {Data: []byte("secret")},
})

func ask(method, path string, headers ...string) *httptest.ResponseRecorder {
	request, response := httptest.NewRequest(method, path, nil), httptest.NewRecorder()
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	site.ServeHTTP(response, request)
	return response
}

func TestAFileIsCompressedOnlyForACallerWhoAcceptsThat(t *testing.T) {
	for path, content := range map[string]string{"/": "<p>hello", "/immutable/1/game.wasm": "program"} {
		for accepted, gzipped := range map[string]bool{
			"gzip, deflate, br": true, "br, GZIP;q=0.5": true, "gzip": true, "": false, "br": false, "gzip;q=0, br": false, "gzip; q=0.0": false,
		} {
			want, got := []byte(content), ask(http.MethodGet, path, "Accept-Encoding", accepted)
			if gzipped {
				want = compress(want)
			}
			if !bytes.Equal(got.Body.Bytes(), want) || (got.Header().Get("Content-Encoding") == "gzip") != gzipped {
				t.Errorf("%s for %q is %q, with %v", path, accepted, got.Body, got.Header())
			}
		}
	}
}

func TestEachFileHasItsTypeAndIsKeptAsLongAsItsNameAllows(t *testing.T) {
	for path, want := range map[string]struct{ kind, kept string }{
		"/":                      {"text/html", "no-cache"},
		"/start.js":              {"text/javascript", "no-cache"},
		"/immutable/1/game.wasm": {"application/wasm", "immutable"},
	} {
		header := ask(http.MethodGet, path, "Accept-Encoding", "gzip").Header()
		if !strings.HasPrefix(header.Get("Content-Type"), want.kind) || !strings.Contains(header.Get("Cache-Control"), want.kept) {
			t.Errorf("%s has %v", path, header)
		}
		again := ask(http.MethodGet, path, "Accept-Encoding", "gzip", "If-None-Match", header.Get("ETag"))
		if again.Code != http.StatusNotModified {
			t.Errorf("%s, when it is cached, gets %d", path, again.Code)
		}
	}
}

func TestNothingElseIsServedAndEveryAnswerHasThePolicy(t *testing.T) {
	for request, want := range map[string]int{
		"GET /": 200, "HEAD /": 200, "POST /": 405, "GET /immutable/": 404, "GET /../page.go": 404,
		"GET /.git/config": 404, "GET /immutable/1/.hidden.notes": 404, "GET /immutable/0/game.wasm": 404,
	} {
		method, path, _ := strings.Cut(request, " ")
		got := ask(method, path)
		if got.Code != want {
			t.Errorf("%s gets %d, want %d", request, got.Code, want)
		}
		if header := got.Header(); !strings.HasPrefix(header.Get("Content-Security-Policy"), policy) || header.Get("Referrer-Policy") != "no-referrer" {
			t.Errorf("%s has %v", request, header)
		}
	}
}

func FuzzOnlyTheGivenFilesAreServedAndEachWhole(f *testing.F) {
	given := map[string]string{"": "<p>hello", "index.html": "<p>hello", "start.js": "start()", "immutable/1/game.wasm": "program"}
	f.Add("/start.js", "br, gzip;q=0.5", "bytes=0-1,0-1")
	f.Add("/immutable/../.git/config", "", "")
	f.Fuzz(func(t *testing.T, path, encodings, ranges string) {
		request, got := httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRecorder()
		request.URL.Path, request.Header = path, http.Header{"Accept-Encoding": {encodings}, "Range": {ranges}}
		site.ServeHTTP(got, request)
		content, exists := given[strings.TrimPrefix(path, "/")]
		want := []byte(content)
		if got.Header().Get("Content-Encoding") == "gzip" {
			want = compress(want)
		}
		if exists && !bytes.Equal(got.Body.Bytes(), want) || !exists && got.Code != http.StatusNotFound {
			t.Errorf("%q gets %d, %q", path, got.Code, got.Body)
		}
	})
}
