//go:build browser

package browser

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/sim/modes"
	"github.com/backtrack-game/backtrack/tools/lab/internal/chromium"
)

// fightUntil plays by the keyboard until the page has an event.
func fightUntil(tab *chromium.Tab, name string) (event chromium.Event) {
	var turn int
	tab.Await("the event "+name, func() (found bool) {
		fight(tab, turn)
		turn++
		event, found = tab.Next(name)
		return found
	})
	return event
}

func TestAGuestByALinkPlaysToEqualHashesThroughARepairAndAReload(t *testing.T) {
	ann, room := host(t, "--ticks", "720", "--inject-desync", "200", "--bot", "random")
	f := newFriend(t, noGPU)
	tab := f.open(room.Link, chromium.Small)
	tab.AwaitEvent("started")
	fightUntil(tab, "resync")
	tab.Reload()
	rejoined := tab.AwaitEvent("started")
	mine, theirs := fightUntil(tab, "summary"), ann.next("summary")

	if mine.Hash != theirs.Hash || mine.Ticks != 720 || theirs.Resyncs != 1 || rejoined.Tick == 0 {
		t.Errorf("the guest rejoined at tick %d and ended with %+v, and the host with %+v", rejoined.Tick, mine, theirs.Event)
	}
	if mine.Path != "direct" {
		t.Errorf("the guest's path was %s", mine.Path)
	}
	if before, after := guestsPresses(theirs.Replay, rejoined.Tick); before == 0 || after == 0 {
		t.Errorf("the host got %d presses before the reload, and %d after", before, after)
	}
	wantNoLeak(t, tab, room.Code)

	tab.Await("the menu", func() bool {
		tab.Press("Escape")
		return strings.HasPrefix(tab.Title(), "Menu")
	})
	if address := tab.Evaluate("location.href"); strings.Contains(address, "#") {
		t.Errorf("after the game, the address is still %s", address)
	}
	tab.Await("the replays", func() bool {
		time.Sleep(time.Second) // a menu takes no click until hands have left the fight's controls
		tab.Click(menuRow(rowReplays))
		return strings.HasPrefix(tab.Title(), "Replays")
	})
	tab.Press("Enter")
	tab.AwaitTitle("Replay, ")
	tab.Press("KeyF")
	report, err := command(t.Context(), t, nil, "backtrack", "check", "--json", f.downloaded(tab, ".btrec")).Output()
	if err != nil || !strings.Contains(string(report), theirs.Hash) {
		t.Errorf("a native check of the browser's replay gives %s (%v), want the hash %s", report, err, theirs.Hash)
	}
}

// guestsPresses counts the changes of the guest's input in a replay, before a tick and from then on.
func guestsPresses(replay string, tick int) (before, after int) {
	entries := must(record.NewReader(modes.Game{}, bytes.NewReader(must(os.ReadFile(replay)))))
	var last modes.Input
	for entry, err := entries.Next(); err == nil; entry, err = entries.Next() {
		switch input := entry.Inputs[1]; {
		case entry.Kind != record.KindTick || input == last:
		case int(entry.Tick) < tick:
			before, last = before+1, input
		default:
			after, last = after+1, input
		}
	}
	return before, after
}

// wantNoLeak fails if the page has fetched anything from elsewhere, or has put a code in a request or its console.
func wantNoLeak(t *testing.T, tab *chromium.Tab, code string) {
	log, _ := tab.Log()
	fetched := strings.Fields(tab.Evaluate(`performance.getEntriesByType("resource").map(entry => entry.name).join(" ")`))
	if origin := tab.Evaluate("location.origin") + "/"; len(fetched) == 0 || slices.ContainsFunc(fetched, func(url string) bool { return !strings.HasPrefix(url, origin) }) {
		t.Errorf("the page at %s has fetched %q", origin, fetched)
	}
	for _, text := range append(log, fetched...) {
		if strings.Contains(text, code[:5]) {
			t.Errorf("the code is in %q", text)
		}
	}
}

func TestASecondTabFindsTheSeatTakenAndAWatchLinkWatches(t *testing.T) {
	_, room := host(t, "--stay", "--bot", "random")
	f := newFriend(t, noGPU)
	first := f.open(room.Link, chromium.Small)
	first.AwaitEvent("started")

	second := f.open(room.Link, chromium.Small)
	second.AwaitTitle("The seat is taken")
	second.Open(room.WatchLink) // which changes only the fragment
	if watching := second.AwaitEvent("started"); watching.Player != 0 {
		t.Errorf("the watch link gave seat %d", watching.Player)
	}
	if failure, failed := first.Next("error"); failed {
		t.Errorf("the first tab ended with %s", failure.Reason)
	}

	first.Close()
	if third := f.open(room.Link, chromium.Small).AwaitEvent("started"); third.Player != 2 || third.Tick == 0 {
		t.Errorf("once the first tab was closed, its link gave %+v", third)
	}
}

func TestAReloadInTheRoomKeepsTheChatAndDoesNotShowTheLastMatchAgain(t *testing.T) {
	ann := newFriend(t, noGPU).open(relayPage(t), chromium.Small)
	skipLesson(ann)
	time.Sleep(time.Second) // for hands to leave the lesson's controls
	setName(ann, "Ann")
	choose(ann, rowHost, "Host a game")
	ann.Press("Enter")
	ann.AwaitTitle("Hosting")
	bo := newFriend(t, noGPU).open(ann.Evaluate("location.href")+"#"+strings.Fields(ann.Title())[1], chromium.Small)
	both := []*chromium.Tab{ann, bo}
	awaitBoth := func(title string) {
		for _, tab := range both {
			tab.AwaitTitle(title)
		}
	}
	awaitBoth("Room")
	ann.Press("KeyT")
	ann.AwaitTitle("Talking")
	ann.Type("good luck")
	ann.Press("Enter", "KeyR")
	bo.Press("KeyR")
	awaitBoth("Round 1")
	bo.Press("Escape", "ArrowDown", "ArrowDown", "Enter", "ArrowDown", "Enter") // which concedes
	awaitBoth("Room")

	for _, tab := range both {
		time.Sleep(2 * time.Second) // for the seat to be stored
		tab.Reload()
		tab.AwaitEvent("started")
		tab.Await("the room", func() bool {
			title := tab.Title()
			if strings.HasPrefix(title, "Round") {
				t.Errorf("the reload led to %q", title)
			}
			return strings.HasPrefix(title, "Room") && strings.Contains(title, "Ann: good luck")
		})
	}
	for _, tab := range both {
		tab.Click(pageRow(0))
	}
	awaitBoth("Round 1")
	bo.Close()
	ann.Close() // before the relay goes
}
