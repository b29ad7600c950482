//go:build !js

package mailbox

import (
	"context"
	"time"

	"github.com/coder/websocket"
)

func (c *Client) dialOptions() *websocket.DialOptions {
	return &websocket.DialOptions{HTTPClient: c.http, OnPingReceived: pongSlowly}
}

func pongSlowly(context.Context, []byte) (answer bool) {
	time.Sleep(framePause)
	return true
}
