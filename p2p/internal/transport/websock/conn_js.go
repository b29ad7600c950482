package websock

import (
	"context"
	"errors"
	"net"
	"syscall/js"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/jsapi"
)

const (
	// maxUnread is how many messages wait for Read. The browser cannot be asked to hold the rest, so they are lost.
	maxUnread = 256
	// maxUnsent is the most bytes left with the browser, which can drop none of them.
	maxUnsent = 16 << 10
)

// errRefused is all that a browser tells a page.
var errRefused = errors.New("the browser could not open a WebSocket")

// browser is a Conn in a page.
type browser struct {
	socket   js.Value
	encode   func([]byte) js.Value
	handlers jsapi.Handlers
	messages chan []byte
	ended    context.Context
	end      context.CancelFunc
}

// Dial is the browser's own [Dialer].
func Dial(ctx context.Context, url string) (Conn, error) {
	return dial(ctx, url, datagram.MaxSize, jsapi.Array)
}

// DialText is Dial for messages of text, of up to so many bytes.
func DialText(ctx context.Context, url string, limit int) (Conn, error) {
	return dial(ctx, url, limit, func(text []byte) js.Value { return js.ValueOf(string(text)) })
}

func dial(ctx context.Context, url string, limit int, encode func([]byte) js.Value) (Conn, error) {
	b := &browser{encode: encode, messages: make(chan []byte, maxUnread)}
	if err := jsapi.Try(func() { b.socket = js.Global().Get("WebSocket").New(url) }); err != nil {
		return nil, err
	}
	b.ended, b.end = context.WithCancel(context.Background())
	opened := make(chan struct{})
	b.socket.Set("binaryType", "arraybuffer")
	b.handlers.On(b.socket, "open", func(js.Value) { close(opened) })
	b.handlers.On(b.socket, "close", func(js.Value) { b.end() })
	b.handlers.On(b.socket, "message", func(event js.Value) {
		message := jsapi.Bytes(event.Get("data"))
		if len(message) > limit {
			b.end()
			return
		}
		select {
		case b.messages <- message:
		default:
		}
	})
	select {
	case <-opened:
		return b, nil
	case <-b.ended.Done():
		b.Close()
		return nil, errRefused
	case <-ctx.Done():
		b.Close()
		return nil, ctx.Err()
	}
}

func (b *browser) Read() ([]byte, error) {
	select {
	case message := <-b.messages:
		return message, nil
	case <-b.ended.Done():
		return nil, net.ErrClosed
	}
}

func (b *browser) Write(message []byte) error {
	if b.ended.Err() != nil {
		return net.ErrClosed
	}
	if b.socket.Get("bufferedAmount").Int() < maxUnsent {
		b.socket.Call("send", b.encode(message))
	}
	return nil
}

func (b *browser) Close() {
	b.end()
	b.handlers.Release()
	b.socket.Call("close")
}
