package dht

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"net/netip"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

// ID is the place of a node or an item in the DHT.
type ID [20]byte

// Closer compares the distances of a and b from id, as [cmp.Compare] would.
func (id ID) Closer(a, b ID) int {
	for i := range id {
		a[i], b[i] = a[i]^id[i], b[i]^id[i]
	}
	return bytes.Compare(a[:], b[:])
}

// Node is a member of the DHT.
type Node struct {
	ID   ID
	Addr netip.AddrPort
}

// compactSize is the length of one node in a list.
//
//	| id (20) | IPv4 address (4) | port (2) |
const compactSize = 26

// AppendNodes writes nodes as the DHT lists them.
func AppendNodes(dst []byte, nodes []Node) []byte {
	for _, n := range nodes {
		dst = append(append(dst, n.ID[:]...), n.Addr.Addr().AsSlice()...)
		dst = binary.BigEndian.AppendUint16(dst, n.Addr.Port())
	}
	return dst
}

// ParseNodes reads up to limit nodes of a list. It leaves out all that are not
// on the public internet, so that no stranger can aim us at a private network.
func ParseNodes(list []byte, limit int) (nodes []Node) {
	for entry := range slices.Chunk(list, compactSize) {
		if len(entry) < compactSize || len(nodes) == limit {
			break
		}
		addr := netip.AddrPortFrom(netip.AddrFrom4([4]byte(entry[20:])), binary.BigEndian.Uint16(entry[24:]))
		if datagram.IsPublic(addr.Addr()) && addr.Port() != 0 {
			nodes = append(nodes, Node{ID(entry), addr})
		}
	}
	return nodes
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// earnedID reports whether n's id follows from its address, as BEP 42 asks. Such
// a node cannot have chosen to sit beside an item.
func (n Node) earnedID() bool {
	const addressMask, fixedBits = 0x030f3fff, 21
	ip := n.Addr.Addr().As4()
	masked := binary.BigEndian.Uint32(ip[:])&addressMask | uint32(n.ID[len(n.ID)-1])<<29
	want := crc32.Checksum(binary.BigEndian.AppendUint32(nil, masked), castagnoli)
	return (want^binary.BigEndian.Uint32(n.ID[:]))>>(32-fixedBits) == 0
}
