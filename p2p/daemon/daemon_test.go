package daemon

import (
	"bytes"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/relay"
)

func TestAFloodOfEventsMakesABoundedLogThatCountsTheRest(t *testing.T) {
	var text bytes.Buffer
	log := newEventLog(slog.New(slog.NewTextHandler(&text, nil)))
	began := time.Now()
	for range 100_000 {
		log.observe(relay.Event{Kind: relay.Refused, Reason: "guesses"})
	}
	log.add("stopped")
	allowed := logBurst + 2 + int(linesPerSecond*time.Since(began).Seconds())
	close(log.queue)
	log.write()
	if lines := strings.Count(text.String(), "\n"); lines > allowed || !strings.Contains(text.String(), "lines_omitted=") {
		t.Errorf("%d lines", lines)
	}
}

func TestALogThatTakesNothingBlocksNobody(t *testing.T) {
	reader, writer := io.Pipe()
	log := newEventLog(slog.New(slog.NewTextHandler(writer, nil)))
	stop := log.start()
	for range 10 * logBurst {
		log.add("line")
	}
	// Reaching this line is the point; the full queue shows that the writer was stuck.
	if stop(); len(log.queue) < cap(log.queue)-1 {
		t.Errorf("%d lines are waiting", len(log.queue))
	}
	_ = reader.Close()
}

func TestHealthTellsDrainingAndStuck(t *testing.T) {
	for want, latest := range map[string]*sample{
		"200 ok": {at: time.Now().Add(time.Hour)}, "503 draining": {draining: true}, "503 stuck": {at: time.Now().Add(-time.Hour)},
	} {
		d, answer := &Daemon{}, httptest.NewRecorder()
		d.latest.Store(latest)
		d.metricsServer().Handler.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/healthz", nil))
		if got := answer.Result().Status[:4] + strings.TrimSpace(answer.Body.String()); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
