//go:build !js

package webrtc

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/pion/dtls/v3"
	"github.com/pion/logging"
	"github.com/pion/sctp"
	"github.com/pion/transport/v5/deadline"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

const (
	// silenceLimit ends a session, or its handshakes. A browser that has a use for one speaks twice a second.
	silenceLimit = 15 * time.Second
	// maxUnread is how many datagrams wait for DTLS, and maxHeld how many bytes of pieces SCTP may hold.
	maxUnread = 256
	maxHeld   = 256 << 10
	// firstRetry is DTLS's and SCTP's, in place of their full second.
	firstRetry = 200 * time.Millisecond
	// leastWindow keeps a match's few bytes flowing, where SCTP would take each loss for congestion.
	leastWindow = 16 << 10
	// flushPatience is how long the last datagrams get to leave.
	flushPatience = 20 * time.Millisecond
)

// silent takes pion's logs, which would hold addresses.
var silent = &logging.DefaultLoggerFactory{Writer: io.Discard}

// session is one browser's connection: SCTP, over DTLS, over the game's socket.
type session struct {
	socket Socket
	id     identity
	// user is this side's ICE user name, which names the browser's certificate.
	user  string
	addrs int // how many it has checked from; the gateway's lock guards it

	over context.Context
	end  context.CancelFunc

	unread chan datagram.Datagram
	// latest is where DTLS last read from, and replyTo where it writes. Both are without data.
	latest, replyTo atomic.Pointer[datagram.Datagram]
	secured         atomic.Bool
	heard           atomic.Pointer[time.Time]
	channel         atomic.Pointer[sctp.Stream]
}

func newSession(socket Socket, id identity, user string) *session {
	s := &session{socket: socket, id: id, user: user, unread: make(chan datagram.Datagram, maxUnread)}
	s.over, s.end = context.WithCancel(context.Background())
	s.heard.Store(new(time.Now()))
	return s
}

func (s *session) silentFor() time.Duration { return time.Since(*s.heard.Load()) }

func (s *session) receive(d datagram.Datagram) {
	d.Data = slices.Clone(d.Data)
	select {
	case s.unread <- d:
	default: // as a full socket would
	}
}

func (s *session) send(data []byte) {
	if channel := s.channel.Load(); channel != nil && channel.BufferedAmount() < maxUnsent {
		// The type is named each time, since what comes in resets the stream's own.
		_, _ = channel.WriteSCTP(data, sctp.PayloadTypeWebRTCBinary) // an error is a loss
	}
}

// run returns when the session has failed, fallen silent or been ended.
func (s *session) run() {
	silence := time.AfterFunc(silenceLimit, s.end)
	defer silence.Stop()
	conn, err := s.secure()
	if err != nil {
		return
	}
	defer func() { _ = conn.Close() }() // the browser is told if it can be
	association, err := sctp.ClientContext(s.over,
		sctp.WithNetConn(following{conn, s}), sctp.WithLoggerFactory(silent), sctp.WithEnableInterleaving(false),
		sctp.WithMaxReceiveBufferSize(maxHeld), sctp.WithMaxReassemblyQueueEntries(maxUnread), sctp.WithMinCwnd(leastWindow),
		sctp.WithRTOMin(float64(firstRetry.Milliseconds())),
	)
	if err != nil {
		return
	}
	defer func() { _ = association.Close() }() // likewise
	channel, err := association.OpenStream(0, sctp.PayloadTypeWebRTCBinary)
	if err != nil {
		return
	}
	channel.SetReliabilityParams(true, sctp.ReliabilityTypeTimed, lifetimeMillis)
	s.channel.Store(channel)
	defer context.AfterFunc(s.over, func() { _ = channel.SetReadDeadline(time.Now().Add(flushPatience)) })() // it cannot fail

	// The machine knows the browser by its first address, wherever ICE then moves it.
	from := *s.replyTo.Load()
	for buffer := make([]byte, datagram.MaxSize); ; {
		n, err := channel.Read(buffer)
		if err != nil {
			return
		}
		silence.Reset(silenceLimit)
		s.heard.Store(new(time.Now()))
		s.socket.Deliver(from.Reply(slices.Clone(buffer[:n])))
	}
}

func (s *session) secure() (*dtls.Conn, error) {
	key := must(ecdsa.ParseRawPrivateKey(elliptic.P256(), s.id.key.Bytes()))
	conn, err := dtls.ServerWithOptions(newPacketConn(s), &net.UDPAddr{},
		dtls.WithCertificates(tls.Certificate{Certificate: [][]byte{s.id.certificate}, PrivateKey: key}),
		dtls.WithClientAuth(dtls.RequireAnyClientCert), dtls.WithVerifyPeerCertificate(func(chain [][]byte, _ [][]*x509.Certificate) error {
			if len(chain) == 0 || s.id.user(sha256.Sum256(chain[0])) != s.user {
				return errors.New("the certificate is not the one that was checked for")
			}
			return nil
		}),
		dtls.WithSRTPProtectionProfiles(dtls.SRTP_AEAD_AES_128_GCM, dtls.SRTP_AES128_CM_HMAC_SHA1_80), // which a browser wants, even with no media
		dtls.WithInsecureSkipVerifyHello(true),                                                        // the check has done a cookie's work
		dtls.WithFlightInterval(firstRetry), dtls.WithLoggerFactory(silent),
	)
	if err != nil {
		return nil, err
	}
	if err := conn.HandshakeContext(s.over); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	s.secured.Store(true)
	return conn, nil
}

// following is a DTLS connection whose answers follow the browser: after each genuine record, to
// wherever the last datagram came from. Only addresses that have passed its check can send one.
type following struct {
	*dtls.Conn
	session *session
}

func (f following) Read(buffer []byte) (int, error) {
	n, err := f.Conn.Read(buffer)
	f.session.replyTo.Store(f.session.latest.Load())
	return n, err
}

// packetConn is a session's share of the socket, as DTLS wants it.
type packetConn struct {
	*session
	deadline *deadline.Deadline
	closed   context.Context
	close    context.CancelFunc
}

func newPacketConn(s *session) *packetConn {
	w := &packetConn{session: s, deadline: deadline.New()}
	w.closed, w.close = context.WithCancel(context.Background())
	return w
}

func (w *packetConn) ReadFrom(buffer []byte) (int, net.Addr, error) {
	select {
	case d := <-w.unread:
		if w.latest.Store(new(d.Reply(nil))); !w.secured.Load() {
			w.replyTo.Store(w.latest.Load())
		}
		return copy(buffer, d.Data), &net.UDPAddr{}, nil
	case <-w.deadline.Done():
		return 0, nil, os.ErrDeadlineExceeded
	case <-w.closed.Done():
		return 0, nil, net.ErrClosed
	}
}

func (w *packetConn) WriteTo(data []byte, _ net.Addr) (int, error) {
	if to := w.replyTo.Load(); to != nil {
		w.socket.SendPlain(to.Reply(data))
	}
	return len(data), nil
}

func (w *packetConn) SetReadDeadline(at time.Time) error {
	w.deadline.Set(at)
	return nil
}

func (w *packetConn) Close() error {
	w.close()
	return nil
}

func (w *packetConn) SetDeadline(at time.Time) error { return w.SetReadDeadline(at) }
func (*packetConn) SetWriteDeadline(time.Time) error { return nil }
func (*packetConn) LocalAddr() net.Addr              { return &net.UDPAddr{} }
