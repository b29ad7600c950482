package view_test

import (
	"fmt"
	"image"
	"math/rand/v2"
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/local"
	"github.com/backtrack-game/backtrack/client/internal/view/menu"
	"github.com/backtrack-game/backtrack/client/internal/view/online"
	"github.com/backtrack-game/backtrack/client/internal/view/viewtest"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/sim/modes"
)

func TestAnyInputInAnyWindowLeavesTheOfflineScreensStanding(t *testing.T) {
	keys := []device.Key{
		device.KeyUp, device.KeyDown, device.KeyDown, device.KeyLeft, device.KeyRight, device.KeyEnter, device.KeyEnter, device.KeyEscape,
		device.KeySpace, device.KeyR, device.KeyF3, device.KeyF11, device.KeyComma, device.KeyPeriod, device.KeyHome, device.KeyEnd, device.KeyBackspace,
		device.KeyPageUp, device.KeyPageDown, device.KeyF, device.KeyF9,
	}
	sizes := []image.Point{{640, 360}, {0, 0}, {1, 1}, {300, 900}, {2000, 90}}
	for seed := range uint64(5) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				random := rand.New(rand.NewPCG(seed, 0))
				p := viewtest.New(t, func(o *view.Options) { o.Replays.Dir = t.TempDir() })
				for range 600 {
					if len(p.Screens()) == 0 {
						p.Push(menu.New())
					}
					switch nameOf(p.Screens()[len(p.Screens())-1]) {
					case "online.hostScreen", "online.joinScreen": // these would open a socket
						p.Pop()
					}
					switch random.IntN(16) {
					case 0:
						p.Window.Pixels = sizes[random.IntN(len(sizes))]
					case 1, 2:
						p.Handle(device.PointerEvent{At: image.Pt(random.IntN(640), random.IntN(360)), Click: true})
					case 3:
						p.Handle(device.ButtonEvent{Button: device.Button(random.IntN(int(device.ButtonCount))), Down: true})
					case 4:
						p.Handle(device.TextEvent{Text: "\x00é\u202e你"})
					case 6, 7:
						at := image.Pt(random.IntN(640), random.IntN(360))
						p.Handle(device.TouchEvent{Finger: random.IntN(2), Phase: device.TouchPhase(random.IntN(4)), At: at})
					case 5:
						time.Sleep(time.Second)
					default:
						p.Tap(keys[random.IntN(len(keys))])
					}
				}
			})
		})
	}
}

// TestNoScreenIsADeadEndForAnyDevice knows no list of screens. It goes wherever the
// controls lead, and fails if the source has a screen that a device never came to.
func TestNoScreenIsADeadEndForAnyDevice(t *testing.T) {
	if testing.Short() {
		t.Skip("it draws thousands of frames")
	}
	for name, hand := range hands {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			replays := viewtest.ReplayFolder(t, "../archive/btr/testdata/v1-classic.btr")
			e := explorer{hand: hand, events: eventsAt, player: &player{viewtest.New(t, func(o *view.Options) {
				o.Settings.Name = "Ann"
				o.Replays.Dir, o.Online.Bind = replays, netip.MustParseAddr("127.0.0.1")
			})}}
			e.Window.Pixels = image.Pt(320, 180) // quick to paint
			if name == "finger" {
				e.Handle(device.TouchEvent{}) // as a phone begins
			}
			e.explore()
			for _, at := range e.deadEnds() {
				t.Errorf("there is no way back from %+v", at)
			}
			unseen := screenTypes(t)
			for at := range e.ways {
				t.Logf("%+v, with %d of %d moves tried", at, len(e.ways[at]), e.moves[at])
				unseen = slices.DeleteFunc(unseen, func(name string) bool { return slices.Contains(strings.Fields(at.screens), name) })
			}
			if len(unseen) > 0 {
				t.Errorf("it never came to %q; if only an event leads there, add that to eventsAt", unseen)
			}
		})
	}
}

// screenTypes returns the name of every type, in any group, that is a screen.
func screenTypes(t *testing.T) (names []string) {
	runMethod := regexp.MustCompile(`(?m)^func \(\w+ \*?(\w+)\) Run\(\w+ \*view\.App\) \{`)
	paths, _ := filepath.Glob("*/*.go")
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range runMethod.FindAllSubmatch(source, -1) {
			names = append(names, filepath.Dir(path)+"."+string(found[1]))
		}
	}
	if !slices.Contains(names, menuScreen) {
		t.Fatalf("the screens are said to be %q", names)
	}
	return names
}

// eventsAt returns what can happen at a place with no help from the hand: the game
// was started with a command, or a friend or the clock has done something.
func eventsAt(p *player, at place) []func() {
	if at.screens != menuScreen {
		return nil
	}
	return []func(){p.finishOffline, p.searchInVain, p.awaitFriend, p.playOnline, p.finishOnline, p.forgetName, p.hostLobby, p.visitLobby}
}

// briefDuel is over in a tenth of a second, when the arena kills both players.
func briefDuel() modes.Wish {
	wish := modes.Plan{}.Wish()
	rules := &wish.Duel.Rules
	rules.CountdownTicks, rules.RoundTicks, rules.PauseTicks, rules.MaxRounds = 1, 3, 2, 1
	rules.CloseTicks, rules.WarnTicks = 1, 0
	return wish
}

func (p *player) finishOffline() {
	p.Report(local.PlayTwo(p.App, briefDuel()))
	p.AwaitScreen("Result")
}

func (p *player) searchInVain() {
	code, err := invite.NewCode(rand.NewChaCha8([32]byte{}))
	if err != nil {
		p.T.Fatal(err)
	}
	online.Show(p.App, match.Join(code.String(), online.Config(p.App)))
	p.AwaitScreen("Connecting")
}

func (p *player) awaitFriend() { p.hostOn(modes.Plan{}.Wish()) }

func (p *player) forgetName() {
	p.Settings.Name = ""
	online.OpenJoin(p.App)
}

func (p *player) hostLobby() {
	host, friend := p.hostOn(modes.Plan{}.Wish()), p.friend()
	friend.Lobby = true
	p.T.Cleanup(match.Join(host.Status().Room.Invite, friend).Close)
	p.awaitLobby(host)
}

func (p *player) visitLobby() {
	friend := viewtest.NewOnLoopback(p.T, "Bo")
	guest := match.Join(friend.Host(), online.Config(p.App))
	online.Show(p.App, guest)
	p.awaitLobby(guest)
}

func (p *player) awaitLobby(m *match.Online) {
	p.AwaitScreen("Room: ")
	p.Await("the other's first message", func() bool { return m.Status().Lobby.Talks })
}

func (p *player) playOnline() {
	p.friendJoins(p.hostOn(modes.Plan{}.Wish()))
	p.AwaitScreen("Round")
}

func (p *player) finishOnline() {
	p.friendJoins(p.hostOn(briefDuel()))
	p.AwaitScreen("Result")
}

func (p *player) hostOn(wish modes.Wish) *match.Online {
	config := online.Config(p.App)
	config.Wish = wish
	host := match.Host(config)
	online.Show(p.App, host)
	p.AwaitScreen("Hosting")
	return host
}

// friend is someone who comes by the command line, and does nothing.
func (p *player) friend() match.OnlineConfig {
	config := p.Options.Online
	config.Player = match.Player{Name: "Bo", Pilot: model.Bots{}}
	return config
}

func (p *player) friendJoins(host *match.Online) {
	p.T.Cleanup(match.Join(host.Status().Room.Invite, p.friend()).Close)
}
