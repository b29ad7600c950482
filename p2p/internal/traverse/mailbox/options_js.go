package mailbox

import "github.com/coder/websocket"

// dialOptions are none in a browser, which makes the connection and answers pings itself.
func (*Client) dialOptions() *websocket.DialOptions { return nil }
