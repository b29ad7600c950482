package replays

import (
	"bytes"
	"fmt"
	"image/gif"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/check"
	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/view/arena"
	"github.com/backtrack-game/backtrack/client/internal/view/viewtest"
	"github.com/backtrack-game/backtrack/p2p/checker"
	"github.com/backtrack-game/backtrack/sim/maze"
)

// A storedReplay is a file that a release wrote, and what that release said of it.
// Neither may ever be rewritten. Those named v1 are of 0.1, v2 of 0.2, and v3 of 0.3.
type storedReplay struct {
	path               string
	kind               string
	last               int32
	hash               uint64
	score              [2]uint32
	repairs, unvouched int
	cutShort           bool
	verdict            checker.Verdict
}

var storedReplays = []storedReplay{
	{path: "../../archive/btr/testdata/v1-classic.btr", kind: "Classic", last: 4450, hash: 0x721590a08de6ad7b, score: [2]uint32{0, 3}, verdict: checker.Same},
	{path: "../../archive/btr/testdata/v1-ricochet.btr", kind: "Ricochet", last: 4497, hash: 0xa69fddb48a78b3f8, score: [2]uint32{0, 3}, verdict: checker.Same},
	{path: "../../check/testdata/v1-desync.btr", kind: "Classic", last: 700, hash: 0x4d05daee8c6fdd83, repairs: 1, verdict: checker.Diverged},
	{path: "../../check/testdata/v2-duel.btrec", kind: "Duel", last: 9000, hash: 0x7395a44ea09cbc20, score: [2]uint32{4, 8}, repairs: 1, verdict: checker.Diverged},
	{path: "../../../testdata/v2-classic.btr", kind: "Classic", last: 700, hash: 0x72eed49bac86d516, verdict: checker.Same},
	{path: "../../../testdata/v2-duel-host.btrec", kind: "Duel", last: 2859, hash: 0x881e1bd3b36d39bc, score: [2]uint32{0, 5}, verdict: checker.Same},
	{path: "../../../testdata/v2-duel-guest.btrec", kind: "Duel", last: 2859, hash: 0x881e1bd3b36d39bc, score: [2]uint32{0, 5}, verdict: checker.Same},
	{path: "../../../testdata/v2-one-hit-drawn.btrec", kind: "One-hit duel", last: 3007, hash: 0x97ca809480e878ea, score: [2]uint32{4, 5}, verdict: checker.Same},
	{path: "../../../testdata/v3-conceded.btrec", kind: "Duel, conceded", last: 1011, hash: 0x4a0253c5063529c4, score: [2]uint32{0, 2}, verdict: checker.Same},
	{path: "../../../testdata/v3-duel.btrec", kind: "Duel", last: 6578, hash: 0xe7604862ad080eb9, score: [2]uint32{5, 3}, verdict: checker.Same},
	{path: "../../../testdata/v3-forfeited.btrec", kind: "Duel, forfeited", last: 1382, hash: 0xb5560f6af753781e, score: [2]uint32{2, 0}, verdict: checker.Same},
	{path: "../../../testdata/v3-pinball-handicap.btrec", kind: "Pinball duel", last: 1500, hash: 0xca77360f1d4c87a7, score: [2]uint32{2, 0}, verdict: checker.Same},
	{path: "../../../testdata/v3-ricochet.btrec", kind: "Ricochet", last: 900, hash: 0x4bdc2cfad0d3ceeb, verdict: checker.Same},
	{path: "../../../testdata/v3-desync-guest.btrec", kind: "Duel", last: 1800, hash: 0x99b80ca20cc2c535, score: [2]uint32{2, 1}, repairs: 1, verdict: checker.Diverged},
	// The guest's game was killed.
	{path: "../../../testdata/v2-cut-short.btrec", kind: "Duel, unfinished", last: 420, hash: 0x3c1e41786a384c45, cutShort: true, verdict: checker.Same},
	// The guest's state was corrupted at tick 400.
	{path: "../../../testdata/v2-desync-host.btrec", kind: "Duel", last: 500, hash: 0x46da74ad56154a03, repairs: 1, verdict: checker.Same},
	{path: "../../../testdata/v2-desync-guest.btrec", kind: "Duel", last: 500, hash: 0x46da74ad56154a03, repairs: 1, verdict: checker.Diverged},
	// In the rest, the host's build gave the host every round, and the guest took its word.
	{
		path: "../../../testdata/v2-builds-host.btrec", kind: "One-hit duel", last: 1355, hash: 0x67f1c9431c697698,
		score: [2]uint32{5, 0}, repairs: 5, verdict: checker.Diverged,
	},
	{
		path: "../../../testdata/v2-builds-guest.btrec", kind: "One-hit duel", last: 1355, hash: 0x67f1c9431c697698,
		score: [2]uint32{5, 0}, repairs: 5, unvouched: 5, verdict: checker.Diverged,
	},
	{
		path: "../../../testdata/v2-unvouched.btr", kind: "Classic", last: 1500, hash: 0x1da4300a26ecd852,
		score: [2]uint32{1, 0}, repairs: 1, unvouched: 1, verdict: checker.Diverged,
	},
}

func TestEveryStoredReplayOpensWholeChecksPlaysAndClips(t *testing.T) {
	for _, stored := range storedReplays {
		t.Run(filepath.Base(stored.path), func(t *testing.T) {
			recording := stored.open(t)
			stored.check(t)
			stored.clip(t, recording)
			synctest.Test(t, func(t *testing.T) { stored.play(t, recording) })
		})
	}
}

func (s *storedReplay) open(t *testing.T) *match.Replay {
	recording, err := match.OpenReplay(s.path)
	if err != nil {
		t.Fatal(err)
	}
	final := recording.At(recording.Last())
	got := storedReplay{
		path: s.path, kind: describeReplay(s.path).kind, last: recording.Last(), hash: final.Hash(), score: final.Score,
		repairs: recording.Resyncs, unvouched: recording.Unvouched, cutShort: recording.Incomplete != nil, verdict: s.verdict,
	}
	if got != *s || recording.First() != 0 || len(recording.Desyncs) != s.repairs {
		t.Errorf("it opens as %+v, with desyncs at %v\nwant %+v", got, recording.Desyncs, *s)
	}
	return recording
}

func (s *storedReplay) check(t *testing.T) {
	var text bytes.Buffer
	result := check.Files([]string{s.path}, nil)
	if err := result.WriteText(&text); err != nil || result.Verdict != s.verdict || result.Hash != s.hash {
		t.Errorf("check says %s, with hash %016x, %v", &text, result.Hash, err)
	}
}

func (s *storedReplay) clip(t *testing.T, recording *match.Replay) {
	const ticks, frames = 12, 5
	content, err := arena.Clip(recording, s.last-ticks, s.last)
	if err != nil {
		t.Fatal(err)
	}
	if decoded, err := gif.DecodeAll(bytes.NewReader(content)); err != nil || len(decoded.Image) != frames {
		t.Errorf("its clip is not %d frames: %v", frames, err)
	}
}

// play watches it from start to end, tick by tick.
func (s *storedReplay) play(t *testing.T, recording *match.Replay) {
	p := viewtest.New(t)
	Show(p.App, recording, "")
	p.Tap(device.KeyUp, device.KeyUp, device.KeyUp)
	time.Sleep(time.Minute)
	p.WantScreen("Replay, Round")
	if end := p.Screens()[1].(*playbackScreen).playback.Status().ConfirmedWorld; end.Tick != s.last || end.Hash() != s.hash {
		t.Errorf("it plays to tick %d, with hash %016x", end.Tick, end.Hash())
	}
}

func TestAStoredReplayKeepsItsNamesAndItsDrawnMaze(t *testing.T) {
	recording, err := match.OpenReplay("../../../testdata/v2-one-hit-drawn.btrec")
	if err != nil {
		t.Fatal(err)
	}
	drawn, err := maze.ReadLayoutFile("../../../../sim/maze/testdata/v2-drawn.txt")
	if err != nil {
		t.Fatal(err)
	}
	if played := recording.At(0).DealtLayout(); played != drawn || played.Breakable == (maze.Layout{}).Breakable {
		t.Errorf("it was played on\n%v\nwant\n%v", played, drawn)
	}
	if got := fmt.Sprint(recording.Names()); got != "[Ann Zoë]" {
		t.Errorf("the players are %s", got)
	}
}
