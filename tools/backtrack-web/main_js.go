// Backtrack-web is the game in a browser. `make web` compiles it for js/wasm, and puts
// it beside the page that loads it. docs/browser.md is its guide.
package main

import (
	"context"

	"github.com/backtrack-game/backtrack/client"
)

// release is set by the build: -ldflags "-X main.release=1.2.3".
var release = "0.3.0"

func main() { client.New(client.Program{Release: release}).Load(nil).InBrowser(context.Background()) }
