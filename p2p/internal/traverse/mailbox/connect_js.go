package mailbox

import (
	"context"

	"github.com/backtrack-game/backtrack/p2p/internal/transport/websock"
)

// InBrowser is a [Connect] that leaves all to the browser, which does not say why it fails.
func InBrowser(ctx context.Context, url string, resolved func()) (websock.Conn, error) {
	resolved()
	return websock.DialText(ctx, url, maxFrame)
}
