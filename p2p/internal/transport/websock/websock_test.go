package websock

import (
	"context"
	"net"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

// fakeConn hears nothing, and takes pause over each write.
type fakeConn struct {
	pause   time.Duration
	written []byte
	closed  chan struct{}
}

func (c *fakeConn) Read() ([]byte, error) {
	<-c.closed
	return nil, net.ErrClosed
}

func (c *fakeConn) Write(message []byte) error {
	time.Sleep(c.pause)
	c.written = append(c.written, message...)
	return nil
}

func (c *fakeConn) Close() { close(c.closed) }

func TestWhatHasWaitedTooLongIsDroppedAndNotSent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dropped, conn, stop := 0, &fakeConn{pause: 100 * time.Millisecond}, make(chan struct{})
		queue := NewQueue(func() { dropped++ })
		for i := range byte(maxQueued + 10) {
			queue.Add([]byte{i})
		}
		close(stop)
		queue.WriteTo(conn, stop)
		if !slices.Equal(conn.written, []byte{10, 11, 12}) || dropped != maxQueued+7 {
			t.Errorf("wrote %v, and dropped %d", conn.written, dropped)
		}
	})
}

// keepSending uses a client for 19 s, and returns when each dial began, in seconds.
func keepSending(dial func(ctx context.Context, nth int) (Conn, error)) (dials []int) {
	began, times := time.Now(), make(chan int, 100)
	client := NewClient("", func(ctx context.Context, _ string) (Conn, error) {
		times <- int(time.Since(began).Seconds())
		return dial(ctx, len(times))
	}, nil)
	for ; time.Since(began) < 19*time.Second; time.Sleep(10 * time.Millisecond) {
		client.Send(datagram.Datagram{Remote: datagram.WebRelay})
	}
	client.Close()
	close(times)
	for at := range times {
		dials = append(dials, at)
	}
	return dials
}

func TestADialThatHangsIsJoinedByAnotherAndNotCutShort(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := &fakeConn{closed: make(chan struct{})}
		dials := keepSending(func(ctx context.Context, nth int) (Conn, error) {
			if nth == 1 { // as with two dead name servers
				time.Sleep(12 * time.Second)
				return slow, ctx.Err()
			}
			<-ctx.Done()
			return nil, ctx.Err()
		})
		// The slow one is used until it has been silent for five seconds.
		if !slices.Equal(dials, []int{0, 5, 10, 17}) || !isClosed(slow) {
			t.Errorf("it dialled at %v", dials)
		}
	})
}

func isClosed(c *fakeConn) bool {
	select {
	case <-c.closed:
		return true
	default:
		return false
	}
}

func TestARelayThatRefusesIsDialledOnceASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		if dials := keepSending(func(context.Context, int) (Conn, error) { return nil, net.ErrClosed }); len(dials) < 19 || len(dials) > 20 {
			t.Errorf("it dialled at %v", dials)
		}
	})
}
