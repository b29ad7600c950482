//go:build !js

package services

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/backtrack-game/backtrack/p2p/internal/inuse"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/dht"
)

const (
	// cacheMagic opens the file. Nodes follow, as the DHT lists them.
	cacheMagic = "backtrack dht nodes 1\n"
	// maxCache is more than dht.MaxGoodNodes take.
	maxCache = 1024
)

// nodeCache is the path of a file of good nodes, or empty. A file that cannot
// be read or written only makes the next start a little slower.
type nodeCache string

// newNodeCache names the file after the bootstrap nodes, so that a private DHT's nodes stay apart from the public one's.
func newNodeCache(cfg Config) nodeCache {
	if cfg.CacheDir == "" {
		return ""
	}
	name := fmt.Sprintf("dht-%08x.nodes", crc32.ChecksumIEEE([]byte(strings.Join(cfg.DHT, " "))))
	return nodeCache(filepath.Join(cfg.CacheDir, name))
}

func (c nodeCache) load() []dht.Node {
	file, err := inuse.Open(string(c), os.O_RDONLY, 0)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }() // it was only read
	list, _ := readCache(file)
	return dht.ParseNodes(list, dht.MaxGoodNodes)
}

// readCache reports whether file is empty or one of ours.
func readCache(file io.Reader) (list []byte, ours bool) {
	data, err := io.ReadAll(io.LimitReader(file, maxCache))
	if list, marked := bytes.CutPrefix(data, []byte(cacheMagic)); marked {
		return list, true
	}
	return nil, err == nil && len(data) == 0
}

func (c nodeCache) save(nodes []dht.Node) {
	if c == "" || len(nodes) == 0 || os.MkdirAll(filepath.Dir(string(c)), 0o700) != nil {
		return
	}
	file, err := inuse.Open(string(c), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return
	}
	defer func() { _ = file.Close() }() // see nodeCache
	if _, ours := readCache(file); ours && file.Truncate(0) == nil {
		_, _ = file.WriteAt(dht.AppendNodes([]byte(cacheMagic), nodes), 0) // see nodeCache
	}
}
