//go:build !js

package webrtc

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pion/dtls/v3"
	"github.com/pion/dtls/v3/pkg/crypto/selfsign"
	"github.com/pion/sctp"
	"github.com/pion/stun/v4"
	"github.com/pion/transport/v5/deadline"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/ice"
	"github.com/backtrack-game/backtrack/p2p/invite"
)

var (
	playerKeys  = roomkey.Keys{Shared: [32]byte{1}}
	watcherKeys = roomkey.Keys{Shared: [32]byte{2}, Code: invite.WatchCode([8]byte{})}
	otherKeys   = roomkey.Keys{Shared: [32]byte{3}}
)

// host is a gateway on a socket in memory, whose machine echoes what it is given.
type host struct {
	*Gateway
	mutex   sync.Mutex
	callers map[netip.AddrPort]*caller
}

func newHost(t *testing.T) *host {
	h := &host{callers: map[netip.AddrPort]*caller{}}
	h.Gateway = NewGateway(h, playerKeys, watcherKeys)
	t.Cleanup(h.Close)
	return h
}

func (h *host) Deliver(d datagram.Datagram) { h.Send(d) }

func (h *host) SendPlain(d datagram.Datagram) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if to := h.callers[d.Remote]; to != nil && len(to.inbox) < cap(to.inbox) {
		d.Data = slices.Clone(d.Data)
		to.inbox <- d
	}
}

// caller does as a browser does, from one address. It is the PacketConn of its own DTLS.
type caller struct {
	net.PacketConn
	host        *host
	addr        netip.AddrPort
	certificate tls.Certificate
	inbox       chan datagram.Datagram
	deadline    *deadline.Deadline
}

func (h *host) newCaller() *caller {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	c := &caller{host: h, certificate: must(selfsign.GenerateSelfSigned()), inbox: make(chan datagram.Datagram, 64), deadline: deadline.New()}
	c.addr = netip.AddrPortFrom(netip.MustParseAddr("192.0.2.1"), uint16(1+len(h.callers)))
	h.callers[c.addr] = c
	return c
}

func (c *caller) WriteTo(data []byte, _ net.Addr) (int, error) {
	c.host.Receive(datagram.Datagram{Remote: c.addr, Data: data})
	return len(data), nil
}

func (c *caller) ReadFrom(buffer []byte) (int, net.Addr, error) {
	select {
	case d := <-c.inbox:
		return copy(buffer, d.Data), &net.UDPAddr{}, nil
	case <-c.deadline.Done():
		return 0, nil, context.DeadlineExceeded
	}
}

func (c *caller) SetReadDeadline(at time.Time) error { c.deadline.Set(at); return nil }
func (c *caller) Close() error                       { return c.SetReadDeadline(time.Now()) }
func (*caller) SetWriteDeadline(time.Time) error     { return nil }
func (*caller) LocalAddr() net.Addr                  { return &net.UDPAddr{} }

func (c *caller) fingerprint() [32]byte { return sha256.Sum256(c.certificate.Certificate[0]) }

func (c *caller) check(keys roomkey.Keys) []byte {
	id := identityOf(keys)
	user := stun.NewUsername(id.user(c.fingerprint()) + ":abcd")
	return stun.MustBuild(stun.TransactionID, stun.BindingRequest, user, stun.NewShortTermIntegrity(id.password), stun.Fingerprint).Raw
}

// passes reports whether a check is answered.
func (c *caller) passes(check []byte) bool {
	_, _ = c.WriteTo(check, nil)
	if len(c.inbox) == 0 {
		return false
	}
	<-c.inbox
	return true
}

// echo makes both handshakes, and returns what comes back of a message.
func (c *caller) echo(keys roomkey.Keys, message []byte) ([]byte, error) {
	ctx, stop := context.WithTimeout(context.Background(), 5*time.Second)
	defer stop()
	conn := must(dtls.ClientWithOptions(c, &net.UDPAddr{},
		dtls.WithCertificates(c.certificate), dtls.WithInsecureSkipVerify(true), dtls.WithLoggerFactory(silent),
		dtls.WithSRTPProtectionProfiles(dtls.SRTP_AEAD_AES_128_GCM),
		dtls.WithVerifyPeerCertificate(func(chain [][]byte, _ [][]*x509.Certificate) error {
			if !slices.Equal(chain[0], identityOf(keys).certificate) {
				return fmt.Errorf("the host showed %x", chain[0])
			}
			return nil
		}),
	))
	defer func() { _ = conn.Close() }()
	if err := conn.HandshakeContext(ctx); err != nil {
		return nil, err
	}
	association, err := sctp.ClientContext(ctx, sctp.WithNetConn(conn), sctp.WithLoggerFactory(silent), sctp.WithEnableInterleaving(false))
	if err != nil {
		return nil, err
	}
	channel, buffer := must(association.OpenStream(0, sctp.PayloadTypeWebRTCBinary)), make([]byte, 2*datagram.MaxSize)
	synctest.Wait()
	must(channel.Write(message))
	context.AfterFunc(ctx, func() { _ = association.Close() })
	n, err := channel.Read(buffer)
	return buffer[:n], err
}

func TestWhoeverHoldsACodeHasTheLargestDatagramCarriedBothWays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, message := newHost(t), slices.Repeat([]byte{7}, datagram.MaxSize)
		for _, keys := range []roomkey.Keys{playerKeys, watcherKeys} {
			c := h.newCaller()
			if !c.passes(c.check(keys)) {
				t.Fatal("the check had no answer")
			}
			if got, err := c.echo(keys, message); err != nil || !slices.Equal(got, message) {
				t.Errorf("%d bytes came back, and %v", len(got), err)
			}
		}
	})
}

func TestAStrangerIsNeverAnsweredAndReachesNoParser(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t)
		c := h.newCaller()
		passed := c.passes(c.check(otherKeys))
		if _, err := c.echo(playerKeys, []byte{1}); passed || err == nil || len(h.byAddress)+len(h.pools[0].sessions) > 0 {
			t.Errorf("the check passed: %t; the handshake gave %v; the host knows %v", passed, err, h.byAddress)
		}
	})
}

func TestAGuestWhoAsksForItsAddressIsLeftToTheHostsRelay(t *testing.T) {
	h := newHost(t)
	c := h.newCaller()
	request := stun.MustBuild(stun.TransactionID, stun.BindingRequest, stun.Fingerprint)
	if h.Receive(datagram.Datagram{Remote: c.addr, Data: request.Raw}) {
		t.Error("a plain STUN request was taken")
	}
	if !h.Receive(datagram.Datagram{Remote: c.addr, Data: c.check(otherKeys)}) {
		t.Error("a stranger's check was passed on")
	}
}

func TestWhoeverRepeatsAnothersCheckCannotFinishTheHandshake(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t)
		friend, copier := h.newCaller(), h.newCaller()
		copier.passes(friend.check(playerKeys))
		if got, err := copier.echo(playerKeys, []byte{1}); err == nil {
			t.Errorf("it was sent %v", got)
		}
	})
}

func TestSpectatorsAreBoundedAndCannotCrowdOutAPlayer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, admitted := newHost(t), 0
		for range 3 * maxWatchers {
			time.Sleep(yieldAfter / (4 * maxWatchers))
			if c := h.newCaller(); c.passes(c.check(watcherKeys)) {
				admitted++
			}
		}
		player, later := h.newCaller(), h.newCaller()
		if admitted != maxWatchers || !player.passes(player.check(playerKeys)) {
			t.Errorf("%d spectators got in, want %d and then the player", admitted, maxWatchers)
		}
		if time.Sleep(yieldAfter); !later.passes(later.check(watcherKeys)) {
			t.Error("the silent ones did not give way")
		}
		time.Sleep(silenceLimit + time.Second)
		if synctest.Wait(); len(h.byAddress) > 0 {
			t.Errorf("the host still knows %d addresses", len(h.byAddress))
		}
	})
}

func TestAPunchTowardABrowserBecomesACheckThatFirstOnlyPrimes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t)
		c := h.newCaller()
		punch := datagram.Datagram{Remote: c.addr, Data: []byte{byte(protocol.KindOpener)}}
		if h.Send(punch) {
			t.Error("a punch toward a program was taken")
		}
		h.Meet(ice.Description{User: "abcd", Password: "secret"}, []netip.AddrPort{c.addr})
		for _, ttl := range []uint8{protocol.PrimingTTL, 0} {
			h.Send(punch)
			sent, check := <-c.inbox, &stun.Message{}
			if stun.Decode(sent.Data, check) != nil || stun.NewShortTermIntegrity("secret").Check(check) != nil || sent.TTL != ttl {
				t.Errorf("sent %v with TTL %d, want a check with %d", check, sent.TTL, ttl)
			}
			time.Sleep(primingTime)
		}
	})
}

// A page and a program of different builds must agree on it.
func TestTheCertificateOfACodeNeverChanges(t *testing.T) {
	sum := sha256.Sum256(identityOf(playerKeys).certificate)
	if got := hex.EncodeToString(sum[:8]); got != "51fe816f11ba4479" {
		t.Errorf("its hash starts %s", got)
	}
}

func FuzzGatewayGivesNoSessionForADatagramWithoutThePassword(f *testing.F) {
	stranger := (&host{callers: map[netip.AddrPort]*caller{}}).newCaller()
	f.Add(stranger.check(otherKeys))
	f.Add([]byte{22, 254, 253})
	g := NewGateway(stranger.host, playerKeys, watcherKeys)
	f.Fuzz(func(t *testing.T, data []byte) {
		if g.Receive(datagram.Datagram{Remote: stranger.addr, Data: data}); len(g.byAddress)+len(stranger.inbox) > 0 {
			t.Fatal("the stranger was let in, or answered")
		}
	})
}

func TestASpectatorCannotTakeAPlayersAddress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newHost(t).newCaller()
		if !c.passes(c.check(playerKeys)) || c.passes(c.check(watcherKeys)) {
			t.Error("want the player's check answered, and not the spectator's from the same address")
		}
	})
}

func FuzzAGenuineCheckOpensOneSessionAndTellsItsSenderItsAddress(f *testing.F) {
	c := (&host{callers: map[netip.AddrPort]*caller{}}).newCaller()
	integrity := stun.NewShortTermIntegrity(identityOf(playerKeys).password)
	f.Add("pabc:abcd", uint16(stun.AttrPriority), []byte{0, 0, 0, 1})
	f.Add("0", uint16(stun.AttrMessageIntegritySHA256), []byte("0"))
	f.Fuzz(func(t *testing.T, user string, kind uint16, value []byte) {
		other := stun.RawAttribute{Type: stun.AttrType(kind), Value: value}
		check, err := stun.Build(stun.TransactionID, stun.BindingRequest, stun.NewUsername(user), other, integrity)
		if err != nil || len(check.Raw) > datagram.MaxSize {
			return
		}
		if check.Decode() != nil || integrity.Check(check) != nil {
			return // the other attribute is an integrity too, after which STUN counts nothing
		}
		g := NewGateway(c.host, playerKeys, watcherKeys)
		g.Receive(datagram.Datagram{Remote: c.addr, Data: check.Raw})
		opened := g.sessionAt(c.addr)
		if g.Close(); opened == nil || len(c.inbox) != 1 {
			t.Fatalf("the session is %v, with %d answers", opened, len(c.inbox))
		}
		var answer stun.Message
		var seen stun.XORMappedAddress
		if err := errors.Join(stun.Decode((<-c.inbox).Data, &answer), seen.GetFrom(&answer), integrity.Check(&answer)); err != nil || seen.String() != c.addr.String() {
			t.Errorf("it was seen at %v, with %v", seen, err)
		}
	})
}
