package daemon

import (
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

const (
	// stuckAfter is how old the loop's figures may be before it counts as unwell.
	stuckAfter = 5 * time.Second
	// The bounds on a scraper.
	httpTimeout    = 10 * time.Second
	maxHeaderBytes = 8 << 10
	maxScrapes     = 4
)

// metricsServer returns a server of /metrics and /healthz, for the caller to start.
func (d *Daemon) metricsServer() *http.Server {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collector{d}, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: maxScrapes}))
	mux.HandleFunc("GET /healthz", d.health)
	return &http.Server{
		Handler: mux, MaxHeaderBytes: maxHeaderBytes,
		ReadTimeout: httpTimeout, WriteTimeout: httpTimeout, IdleTimeout: httpTimeout,
	}
}

func (d *Daemon) health(w http.ResponseWriter, _ *http.Request) {
	switch latest := d.latest.Load(); {
	case latest.draining:
		http.Error(w, "draining", http.StatusServiceUnavailable)
	case time.Since(latest.at) > stuckAfter:
		http.Error(w, "stuck", http.StatusServiceUnavailable)
	default:
		_, _ = w.Write([]byte("ok\n")) // a prober that has hung up needs no answer
	}
}

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("backtrack_relay_"+name, help, labels, nil)
}

var (
	roomsDesc      = describe("rooms", "Open rooms.")
	matchesDesc    = describe("matches", "Rooms with two players, by how their inputs travel.", "path")
	clientsDesc    = describe("clients", "Players, spectators, and handshakes not yet in a room.", "role")
	bytesDesc      = describe("bytes_total", "Bytes of datagrams, without headers.", "direction")
	forwardedDesc  = describe("forwarded_bytes_total", "Bytes received for passing to the other player.")
	ticksDesc      = describe("referee_ticks_total", "Ticks that referees simulated.")
	resyncsDesc    = describe("resyncs_total", "Desyncs that referees ruled on.")
	straysDesc     = describe("referee_strays_total", "Times that a referee differed from a state that a player held to be good.")
	webClientsDesc = describe("websocket_clients", "Players and spectators who came by WebSocket.")
	webConnsDesc   = describe("https_connections", "Open connections to the HTTPS port.", "kind")
	webRefusedDesc = describe("https_refused_total", "Connections that met a limit.")
	webStaleDesc   = describe("websocket_stale_total", "Datagrams dropped because a client read too slowly.")
	dropsDesc      = describe("drops_total", "Dropped datagrams and refused requests.", "reason")
)

// collector turns the latest sample into metrics.
type collector struct{ daemon *Daemon }

// Describe sends nothing, because the reasons for drops appear as they occur.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(out chan<- prometheus.Metric) {
	gauge := func(desc *prometheus.Desc, value int, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value), labels...)
	}
	counter := func(desc *prometheus.Desc, value uint64, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.CounterValue, float64(value), labels...)
	}
	stats := c.daemon.Stats()
	gauge(roomsDesc, stats.Rooms)
	gauge(matchesDesc, stats.Direct, "direct")
	gauge(matchesDesc, stats.Forwarded, "forwarded")
	gauge(clientsDesc, stats.Players, "player")
	gauge(clientsDesc, stats.Spectators, "spectator")
	gauge(clientsDesc, stats.Handshakes, "handshake")
	counter(bytesDesc, stats.BytesIn, "in")
	counter(bytesDesc, stats.BytesOut, "out")
	counter(forwardedDesc, stats.ForwardedBytes)
	counter(ticksDesc, stats.Ticks)
	counter(resyncsDesc, stats.Resyncs)
	counter(straysDesc, stats.Strays)
	for reason, n := range stats.Drops {
		counter(dropsDesc, n, string(reason))
	}
	if port := c.daemon.web; port != nil {
		web := port.Stats()
		gauge(webClientsDesc, stats.ByWebSocket)
		gauge(webConnsDesc, web.WebSockets, "websocket")
		gauge(webConnsDesc, max(web.Connections-web.WebSockets, 0), "http")
		counter(webRefusedDesc, web.Refused)
		counter(webStaleDesc, web.Stale)
	}
}
