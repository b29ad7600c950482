package services

import (
	"net/netip"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/dht"
)

var nodes = []dht.Node{{ID: dht.ID{1}, Addr: netip.MustParseAddrPort("198.18.0.1:1")}, {ID: dht.ID{2}, Addr: netip.MustParseAddrPort("198.18.1.1:1")}}

func TestGoodNodesAreKeptForTheirOwnBootstrapNodesAlone(t *testing.T) {
	cfg := Config{DHT: []string{"a"}, CacheDir: t.TempDir() + "/new"}
	newNodeCache(cfg).save(nodes)
	newNodeCache(cfg).save(append(nodes[1:], dht.Node{Addr: netip.MustParseAddrPort("10.0.0.1:1")}))
	if got := newNodeCache(cfg).load(); !slices.Equal(got, nodes[1:]) {
		t.Errorf("the cache holds %v", got)
	}
	if cfg.DHT[0] = "b"; newNodeCache(cfg).load() != nil {
		t.Error("another DHT's nodes were loaded")
	}
}

func TestAFileThatIsNoCacheIsNeitherReadNorReplaced(t *testing.T) {
	cache, theirs := newNodeCache(Config{CacheDir: t.TempDir()}), strings.Repeat("someone's own text ", 9)
	if err := os.WriteFile(string(cache), []byte(theirs), 0o600); err != nil {
		t.Fatal(err)
	}
	cache.save(nodes)
	if now, _ := os.ReadFile(string(cache)); string(now) != theirs || cache.load() != nil {
		t.Errorf("it now holds %q", now)
	}
}

func TestABadNameIsNamed(t *testing.T) {
	for want, cfg := range map[string]Config{
		"DHT node": {DHT: []string{"a:b:c"}}, "at most 8": {DHT: slices.Repeat([]string{"a"}, 9)}, "ws://": {Mailbox: "example.org"},
		"\"b\"": {Mailbox: "ws://a", MoreMailboxes: []string{"b"}}, "at most 4": {MoreMailboxes: slices.Repeat([]string{"ws://a"}, 5)},
	} {
		if err := cfg.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v", cfg, err)
		}
	}
}

func FuzzACacheGivesOnlyAFewPublicNodes(f *testing.F) {
	f.Add(dht.AppendNodes([]byte(cacheMagic), append(nodes, dht.Node{Addr: netip.MustParseAddrPort("10.0.0.1:1")})))
	cache := newNodeCache(Config{CacheDir: f.TempDir()})
	f.Fuzz(func(t *testing.T, content []byte) {
		if err := os.WriteFile(string(cache), content, 0o600); err != nil {
			t.Fatal(err)
		}
		loaded := cache.load()
		if len(loaded) > dht.MaxGoodNodes || slices.ContainsFunc(loaded, func(n dht.Node) bool { return !datagram.IsPublic(n.Addr.Addr()) }) {
			t.Errorf("it gives %v", loaded)
		}
	})
}
