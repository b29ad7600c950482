package console

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
)

func TestEventsKeepTheNamesThatScriptsRelyOn(t *testing.T) {
	var stdout bytes.Buffer
	c := New(&stdout, io.Discard, true)
	status := &match.OnlineStatus{Frame: match.Frame{ConfirmedWorld: model.OfClassic(&classic.State{Seed: 9}), Names: [2]string{"Ann", "Bo"}}}
	for _, event := range []p2p.Event{
		p2p.Hosting{Code: "C", Invite: "I", Watch: "W", Reach: p2p.ReachLAN},
		p2p.Reply{Code: "R"},
		p2p.Started{Player: 1},
		p2p.PathChanged{Path: p2p.Relayed},
		p2p.Interrupted{Tick: 5},
		p2p.Resumed{Tick: 6},
		p2p.Desync{Tick: 7, Noticed: 8},
		p2p.Resync{Tick: 7, Source: p2p.FromSelf, Wrong: []p2p.Party{p2p.RelayParty, p2p.GuestParty}},
		p2p.Resync{Tick: 9, Source: p2p.FromRelay},
		p2p.Notice{Reason: p2p.NoReferee, Message: "m"},
		&p2p.Failure{Reason: p2p.Timeout, Message: "m"},
	} {
		c.Event(event, status)
	}
	c.Close()
	const want = `{"event":"hosting","code":"C","invite":"I","watch":"W","reach":"lan"}
{"event":"reply","reply":"R"}
{"event":"started","player":2,"maze_seed":9,"mode":"classic","tick":0,"names":["Ann","Bo"]}
{"event":"path","path":"relayed"}
{"event":"interrupted","tick":5}
{"event":"resumed","tick":6}
{"event":"desync","tick":7,"noticed_tick":8}
{"event":"resync","tick":7,"source":"self","wrong":[0,2]}
{"event":"resync","tick":9,"source":"relay","wrong":[]}
{"event":"notice","reason":"no_referee","message":"m"}
{"event":"error","reason":"timeout","message":"m"}
`
	if stdout.String() != want {
		t.Errorf("got:\n%s", &stdout)
	}
}

func TestAWinOnALevelScoreIsExplained(t *testing.T) {
	var stdout bytes.Buffer
	c, final := New(&stdout, io.Discard, false), &classic.State{Phase: sim.Over}
	final.Players[1].HP = 10
	c.Summary(match.Summary{FinalWorld: model.OfClassic(final), Names: [2]string{"Ann", "Bo"}})
	if c.Close(); !strings.HasPrefix(stdout.String(), "Bo wins on HP kept: 0-0") {
		t.Errorf("said %q", &stdout)
	}
}

func TestABlockedPipeHoldsUpNothingAndLosesOnlyOldLines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, writer := io.Pipe()
		c, began := New(writer, io.Discard, true), time.Now()
		for range 10 * maxQueuedLines {
			c.Event(p2p.Resumed{}, nil)
		}
		c.Error("last", "words")
		if time.Since(began) != 0 {
			t.Error("reporting waited")
		}
		if c.Close(); time.Since(began) != drainPatience {
			t.Errorf("closing took %v", time.Since(began))
		}

		go func() {
			<-c.stdout.done
			writer.CloseWithError(nil)
		}()
		all, err := io.ReadAll(reader)
		lines := slices.Collect(strings.Lines(string(all)))
		if err != nil || len(lines) > maxQueuedLines+3 || !strings.Contains(string(all), "output_lost") || !strings.Contains(lines[len(lines)-1], "last") {
			t.Errorf("%d lines, ending with %q; %v", len(lines), lines[len(lines)-1], err)
		}
	})
}

func TestAMessageCannotActOnTheTerminal(t *testing.T) {
	var stderr bytes.Buffer
	c := New(io.Discard, &stderr, false)
	c.Error("x", "a\x1b[2J\nb")
	if c.Close(); stderr.String() != "backtrack: a\ufffd[2J b\n" {
		t.Errorf("got %q", &stderr)
	}
}

func TestLinesAreTrimmedAndBounded(t *testing.T) {
	var got []string
	long := strings.Repeat("x", 3*maxLineBytes)
	ReadLines(strings.NewReader(" a \r\n\n"+long+"\nb"), func(line string) { got = append(got, line) })
	if !slices.Equal(got, []string{"a", long[:maxLineBytes], "b"}) {
		t.Errorf("got %.20q", got)
	}
}

func TestAHostsAddressIsShownOnlyOnRequest(t *testing.T) {
	room := p2p.Hosting{Code: "C", Invite: "C-X", Watch: "W", Reach: p2p.ReachInternet, ByAddress: "SECRET-1", WatchByAddress: "SECRET-2"}
	for _, asked := range []bool{false, true} {
		var stdout, stderr bytes.Buffer
		c := New(&stdout, &stderr, true)
		c.Event(room, &match.OnlineStatus{TakesReplies: true})
		if asked {
			c.ShowAddresses()
		}
		c.Close()
		for _, said := range []string{stdout.String(), stderr.String()} {
			if strings.Contains(said, "SECRET-1") != asked || strings.Contains(said, "SECRET-2") != asked {
				t.Errorf("asked is %v, and it said:\n%s", asked, said)
			}
		}
	}
}
