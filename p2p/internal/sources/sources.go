// Package sources shares a server's limits among strangers. It is handed the
// time, and must keep nothing for any one of them, since an address may be forged.
package sources

import (
	"net/netip"
	"time"

	"github.com/zeebo/xxh3"
	"golang.org/x/time/rate"
)

const (
	// Share is the part of a server's whole rate that one source may use: a twentieth.
	Share = 20
	// buckets is how many rate limits the sources are spread over.
	buckets = 1024
)

// Of returns the household or LAN party that addr belongs to: an IPv4 address, or an IPv6 /64, since one home has all of one.
func Of(addr netip.AddrPort) netip.Prefix {
	ip := addr.Addr().WithZone("")
	return netip.PrefixFrom(ip, min(ip.BitLen(), 64)).Masked()
}

// Rate allows so many events a second in all, and a Share of them from one source.
type Rate struct {
	perSecond int
	seed      uint64
	all       *rate.Limiter
	buckets   [buckets]*rate.Limiter
}

// NewRate needs a secret seed, so that nobody can pick the source with which to share a bucket.
func NewRate(perSecond int, seed uint64) *Rate {
	return &Rate{perSecond: perSecond, seed: seed, all: limiter(perSecond)}
}

func limiter(perSecond int) *rate.Limiter {
	return rate.NewLimiter(rate.Limit(max(perSecond, 1)), max(perSecond, 1))
}

// Allow counts one event, and reports whether there was room for it.
func (r *Rate) Allow(now time.Time, from netip.AddrPort) bool {
	ip := Of(from).Addr().As16()
	bucket := &r.buckets[xxh3.HashSeed(ip[:], r.seed)%buckets]
	if *bucket == nil {
		*bucket = limiter(r.perSecond / Share)
	}
	return (*bucket).AllowN(now, 1) && r.all.AllowN(now, 1)
}
