package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A plant is a bug that the soak must be able to find: one piece of a source
// file, and what takes its place.
type plant struct{ name, file, sound, broken string }

const tuning = "p2p/rollback/internal/tuning/"

const repair, rejoin = "p2p/internal/seat/repair/", "p2p/internal/seat/rejoin/saved.go"

var plants = []plant{
	{"a late input for the newest tick is not rolled back", "p2p/rollback/exchange.go", "tick < s.tick {", "tick < s.tick-1 {"},
	{"a rollback starts at the last wrong tick, not the first", "p2p/rollback/exchange.go", "min(s.mispredicted, tick)", "tick"},
	{"hashes of an old epoch count", "p2p/rollback/exchange.go", " && p.epoch == uint8(s.hashes.epoch)", ""},
	{"the referee blames the wrong player", "p2p/internal/referee/referee.go", "ruling.Wrong[i] =", "ruling.Wrong[1-i] ="},
	{"a silent relay is never dialled again", "p2p/internal/transport/relayclient/client.go", "redialAfter = time.Second", "redialAfter = time.Hour"},
	{"the WebSocket is never tried", "p2p/internal/transport/relayclient/fallback.go", "!lost || !c.cfg.WebSocket", "true"},
	{"nobody goes back to UDP", "p2p/internal/transport/relayclient/fallback.go", "return c.ByWebSocket() &&", "return false &&"},
	{"a dead direct path is never doubted", "p2p/internal/transport/link/paths.go", " && !p.deaf(now) && !p.peerDeaf", ""},
	{"sent datagrams are never let go", "p2p/datagram/datagram.go", "o.queue[:0], o.bytes[:0]", "o.queue[:0], o.bytes"},

	{"a relay overrules a player by itself", repair + "rule.go", "relay.spoke && peer.computed(relay.digest):", "relay.spoke:"},
	{"a player never restores its own state", repair + "rule.go", "return keepOwn", "return wait"},
	{"a relay inside the host counts as separate", "p2p/stage5_repair.go", "separate := !grant.Embedded", "separate := true"},
	{"a referee starts on one player's word", "p2p/internal/referee/referee.go", "a.vouched = digest == r.start;", "a.vouched = true;"},
	{"a rejoiner takes any state", rejoin, "ok && state.Digest() == mark.Digest()", "ok"},
	{"a rejoiner takes any number of its own inputs", rejoin, "case mine > saved.Played+", "case false && mine > saved.Played+"},
	{"a rejoiner lets its own past be erased", rejoin, " || mine < confirmed-max(unreported, mostUnheard)", ""},
	{"a result that nobody confirmed is not computed afresh", repair + "dispute.go", "r.session.Recovery().Recheck()", ""},
	{"a rejoining player forgets its own last inputs", "p2p/rollback/handover.go", "range h.Inputs[cfg.Player] {", "range h.Inputs[cfg.Player][:max(len(h.Inputs[cfg.Player])-9, 0)] {"},

	{"a Copier's states are saved by assignment", "p2p/rollback/rollback.go", "s.copy(state, from)", "*state = *from"},
	{"the base's state is reused under it", "p2p/rollback/history.go", "s.base.tick < oldest {", "false {"},
	{"a Copier's states are all kept", "p2p/rollback/history.go", "if costly {", "if h.costly = false; h.costly {"},
	{"an input is compared with the last, not with its prediction", "p2p/rollback/exchange.go", "s.remote.at(tick)) &&", "s.remote.last) &&"},
	{"lockstep predicts a tick", "p2p/rollback/rollback.go", "s.remote.next <= s.tick", "s.remote.next < s.tick"},
	{"a longer delay repeats an input", "p2p/rollback/rollback.go", "for s.local.next <= s.tick+delay {\n\t\ts.local.push(s.cfg.Input(s.State()))", "for input := s.cfg.Input(s.State()); s.local.next <= s.tick+delay; {\n\t\ts.local.push(input)"},
	{"a player who rejoins stands still unasked", "p2p/rollback/handover.go", "s.local.push(s.cfg.Input(s.State()))", "s.cfg.Input(s.State())\n\t\t\ts.local.push(*new(I))"},
	{"every game runs at 60 ticks a second", tuning + "tuner.go", "clock{period: cfg.Rate.Period()}", "clock{period: usualTick}"},
	{"a lost piece is never sent again", "p2p/internal/transport/bulk/sender.go", "append(s.lost, s.flying[0].index), s.flying[1:]", "s.lost[:0], s.flying[1:]"},
	{"messages for a crashed player are dropped", "p2p/internal/seat/messaging/messaging.go", "if to != q.to {", "if true {"},
	{"the deal does not wait for the guest's wish", "p2p/internal/seat/deal/negotiate.go", "d.Negotiates() && !d.guestHeard", "false"},

	{"players who lose touch do not call again", "p2p/internal/traverse/reach/call.go", "if at.InTouch {", "if at.InTouch || at.Playing {"},
	{"a new public address is not published", "p2p/internal/traverse/reach/call.go", "if !reflect.DeepEqual(&c.mine, &r.posted) {", "if !reflect.DeepEqual(c.mine.Answers, r.posted.Answers) || r.posted.Call == 0 {"},
	{"the oldest record wins", "p2p/internal/traverse/rendezvous/exchange.go", "case record.Number > e.heard:", "case e.heard == 0:"},
	{"a DHT lookup never starts again", "p2p/internal/traverse/dht/client.go", "case stranded && s.bootstrapped && turn", "case false && turn"},
	{"spare sockets are never closed", "p2p/internal/traverse/reach/probe.go", "spare != p.pinned.spare {", "false {"},

	{"a relay keeps the seat for a guest who has gone", "p2p/relay/guests.go", "r.reseated = true\n", "if r.reseated = true; r.roster.Full() {\nreturn\n}\n"},
	{"a lobby does not wait for the host", "p2p/stage2_meet.go", "return s.cfg.Lobby &&", "return false &&"},
	{"a change of input waits for the quiet spell to end", tuning + "sendrate.go", "r.repeats > 0 || over", "over"},
	{"an input that was lost at ease is not sent again", tuning + "report.go", " || t.ackOverdue(p)", ""},
	{"inputs beyond a gap are taken", "p2p/rollback/exchange.go", "first > s.remote.next; leavesAGap", "false; leavesAGap"},
	{"the oldest of too many inputs never get their turn", "p2p/rollback/exchange.go", " || sequence%2 == 0", ""},
	{"a change in an input's last word is not sent", "p2p/internal/input/runs.go", "for word := range a {", "for word := range len(a) - 1 {"},
	{"a relay inside the host waits for the guest's word", "p2p/relay/refereeing.go", "return bothPlayers\n", "return bothPlayers[:1]\n"},
	{"the host does not listen on the channel of its own relay", "p2p/internal/seat/room/room.go", "return r.server.GuestChannel()", "return nil"},
	{"the host does not allow for the countdown's journey", tuning + "start.go", "ends.Add(-rtt)", "ends"},
	{"a race is won by the slower path", "p2p/internal/transport/link/race.go", "r.relayed[r.won], r.direct[r.won]", "r.direct[r.won], r.relayed[r.won]"},
	{"nobody catches up after a freeze", tuning + "catchup.go", "c.behind = c.level - lateness", "c.behind = 0"},
	{"an unstable link gets no extra delay", tuning + "delay.go", "d.target(unstable)", "d.target(false)"},
}

// apply returns the source of p's file with the bug in it. root is the top of the repository.
func (p plant) apply(root string) ([]byte, error) {
	source, err := os.ReadFile(filepath.Join(root, p.file))
	if err != nil {
		return nil, err
	}
	if strings.Count(string(source), p.sound) != 1 {
		return nil, fmt.Errorf("%s no longer has exactly one %q", p.file, p.sound)
	}
	return []byte(strings.Replace(string(source), p.sound, p.broken, 1)), nil
}

func (p plant) matches(phrase string) bool {
	return strings.Contains(p.name, phrase) || strings.Contains(p.file, phrase)
}

// huntPlanted builds the soak with each bug in turn, through an overlay that
// leaves the source untouched. If there are phrases, only the bugs that match one are planted.
func huntPlanted(phrases []string) (err error) {
	chosen := slices.DeleteFunc(slices.Clone(plants), func(p plant) bool { return len(phrases) > 0 && !slices.ContainsFunc(phrases, p.matches) })
	if len(chosen) == 0 {
		return fmt.Errorf("no bug has any of %q in its name or file", phrases)
	}
	dir, err := os.MkdirTemp("", "soak")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	for _, p := range chosen {
		finding, huntErr := p.hunt(dir)
		if huntErr != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", p.name, huntErr))
			continue
		}
		fmt.Printf("caught: %s\n        %s\n", p.name, finding)
	}
	return err
}

func (p plant) hunt(dir string) (finding string, err error) {
	source, err := p.apply(".")
	if err != nil {
		return "", err
	}
	planted, overlay, program := filepath.Join(dir, "planted.go"), filepath.Join(dir, "overlay.json"), filepath.Join(dir, "soak")
	mapping, err := json.Marshal(map[string]map[string]string{"Replace": {p.file: planted}})
	if err = errors.Join(err, os.WriteFile(planted, source, 0o600), os.WriteFile(overlay, mapping, 0o600)); err != nil {
		return "", err
	}
	if output, err := exec.Command("go", "build", "-overlay", overlay, "-o", program, "./tools/lab/soak").CombinedOutput(); err != nil {
		return "", fmt.Errorf("it does not build:\n%s", output)
	}
	output, err := exec.Command(program, "-hours", "10").CombinedOutput()
	if err == nil {
		return "", errors.New("ten simulated hours did not find it")
	}
	finding, _, _ = strings.Cut(string(output), "\n")
	return finding, nil
}
