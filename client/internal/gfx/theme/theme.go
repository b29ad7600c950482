// Package theme holds the game's colours and text styles, so that every screen
// looks like the others. It must never draw.
package theme

import "github.com/backtrack-game/backtrack/client/internal/gfx/draw"

// The colours.
var (
	Night  = draw.RGB(0x090c17) // behind everything
	Panel  = draw.RGB(0x121729)
	Raised = draw.RGB(0x1b2240) // a control on a panel
	Edge   = draw.RGB(0x2b355c)
	Ink    = draw.RGB(0xeef1fb)
	Muted  = draw.RGB(0x96a0c4)
	Faint  = draw.RGB(0x667099)
	Gold   = draw.RGB(0xffd866)
	Good   = draw.RGB(0x6fe39a)
	Bad    = draw.RGB(0xff6679)
	Violet = draw.RGB(0xe59bff)
	Sand   = draw.RGB(0xb9a58c) // what can be broken

	// Players holds each seat's colour. Cyan and orange stay apart under every
	// common colour blindness.
	Players = [2]draw.Color{draw.RGB(0x3ddcf0), draw.RGB(0xff9447)}
	Accent  = Players[0]
)

// The text styles.
var (
	Banner  = draw.Style{Font: draw.Display, Size: 64, Color: Ink, Align: draw.Center, Tracking: 1}
	Title   = draw.Style{Font: draw.Display, Size: 40, Color: Ink}
	Heading = draw.Style{Font: draw.Bold, Size: 22, Color: Ink}
	Body    = draw.Style{Font: draw.Regular, Size: 18, Color: Muted}
	Small   = draw.Style{Font: draw.Regular, Size: 15, Color: Muted}
	Caption = draw.Style{Font: draw.Bold, Size: 13, Color: Faint, Tracking: 1.5} // written in capitals
	Figure  = draw.Style{Font: draw.Mono, Size: 13, Color: Ink}
	Code    = draw.Style{Font: draw.MonoBold, Size: 60, Color: Gold, Align: draw.Center, Tracking: 2}
)
