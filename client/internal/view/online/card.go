package online

import (
	"cmp"
	"image"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/qr"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/p2p"
)

// inviteCard is what a waiting host shows a friend: the link if there is one, and otherwise the code.
type inviteCard struct {
	link    string
	picture qr.Code // of that link
}

var reachNotes = map[p2p.Reach]string{
	p2p.ReachMachine:  "It works only on this computer.",
	p2p.ReachLAN:      "It works on this computer and on your own network, but not from elsewhere.",
	p2p.ReachInternet: "It works over the internet.",
}

var waitingFor = map[p2p.Stage]string{
	p2p.Publishing: "Publishing an internet code",
	p2p.Punching:   "Found your friend; connecting",
}

func (c *inviteCard) draw(u *ui.UI, card draw.Rect, room *p2p.Hosting, stage p2p.Stage) {
	u.Card(card)
	card = card.Inset(36, 22)
	doing := cmp.Or(waitingFor[stage], "Waiting for your friend")
	if room.Problem.Reason == p2p.NoInternet {
		doing = "Waiting for the internet"
	}
	waiting := card.CutBottom(36).Center()
	u.Spinner(waiting.Add(-u.Text(doing, waiting.Add(26, 0), theme.Body.Aligned(draw.Center).In(theme.Ink))/2-2, 1), theme.Accent)
	card.CutBottom(14)
	u.Fill(card.CutBottom(1), theme.Edge)
	if room.Link != "" && room.Problem.Reason == "" {
		c.drawLink(u, card, room)
	} else {
		drawCode(u, card, room)
	}
}

func (c *inviteCard) drawLink(u *ui.UI, card draw.Rect, room *p2p.Hosting) {
	if c.link != room.Link {
		c.link, c.picture = room.Link, qr.Of(room.Link)
	}
	small := theme.Small.Aligned(draw.Center)
	u.Squeeze("In the game, the code is "+room.Invite, card.CutBottom(40).Center().Add(0, -4), card.W, small)
	u.Squeeze(reachNotes[room.LinkReach], card.CutBottom(26).Center(), card.W, small)
	u.Squeeze(room.Link, card.CutBottom(44).Center(), card.W, theme.Figure.Sized(20).In(theme.Gold).Aligned(draw.Center))
	u.Text("SEND THE LINK, OR HAVE THIS SCANNED", card.CutTop(36).Center().Add(0, -6), theme.Caption.Aligned(draw.Center))
	drawQR(u, card, c.picture)
}

// drawQR gives each module the same whole number of pixels, which a camera needs.
func drawQR(u *ui.UI, area draw.Rect, code qr.Code) {
	module := u.Pixels(area).Dy() / max(len(code), 1)
	side := module * len(code)
	corner := u.Pixel(area.Center()).Sub(image.Pt(side/2, side/2))
	u.FillPixels(image.Rect(0, 0, side, side).Add(corner), draw.RGB(0xffffff))
	for y, row := range code {
		for x, dark := range row {
			if dark {
				u.FillPixels(image.Rect(x*module, y*module, (x+1)*module, (y+1)*module).Add(corner), draw.RGB(0))
			}
		}
	}
}

func drawCode(u *ui.UI, card draw.Rect, room *p2p.Hosting) {
	caption, body := theme.Caption.Aligned(draw.Center), theme.Body.Aligned(draw.Center)
	watch, spectators := card.CutBottom(56).Center(), "Spectators"
	if match.WatchesOnlyNearby(room) {
		spectators += " on your network"
	}
	if line := spectators + " can watch with " + room.Watch; room.Watch != "" && u.Width(line, theme.Small) <= card.W {
		u.Text(line, watch, theme.Small.Aligned(draw.Center))
	}

	name := "SHORT CODE"
	if codeIsEnough(room) {
		name = "YOUR CODE"
		card.CutTop(64)
	}
	u.Text(name, card.CutTop(30).Center(), caption)
	codeStyle := theme.Code.Sized(72)
	byInternetCode := room.ShownCode() != room.Code
	if byInternetCode {
		codeStyle = theme.Code.Sized(48)
	}
	if room.Problem.Reason != "" {
		codeStyle = theme.Code.Sized(32).In(theme.Body.Color)
	}
	u.Text(room.ShownCode(), card.CutTop(96).Center(), codeStyle)
	note := reachNotes[room.Reach]
	if room.Reach == p2p.ReachInternet {
		note += " For a link that plays in a browser, go to Settings and fill in Web page, or a Relay that has HTTPS."
	}
	switch {
	case room.Problem.Reason != "":
		note, body = view.Sentence(room.Problem.Message)+" The game keeps trying.", body.In(theme.Gold)
	case room.Invite == room.ByAddress:
		note = "Your friend needs the whole invite, which holds your address. Copy it, and send it privately. " + note
	case !codeIsEnough(room):
		u.Text("SEND YOUR FRIEND ALL OF THIS", card.CutTop(44).Center(), caption.In(theme.Ink))
		style := theme.Figure.Sized(20).In(theme.Gold).Aligned(draw.Center)
		card.CutTop(u.Paragraph(room.Invite, draw.Box(card.X, card.Y, card.W, 3*style.LineHeight()+1), style))
	case byInternetCode && room.InternetCode == "":
		note = "It works on your own network, and from elsewhere once it has been published."
	}
	card.CutTop(14)
	u.Paragraph(note, card, body)
}
