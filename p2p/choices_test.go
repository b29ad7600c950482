package p2p

import (
	"crypto/ed25519"
	"errors"
	"net/netip"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/store"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

type toyConfig = Config[toy.State, toy.Input]

const someCode = "K7M4Q-X9P2T"

// notChoices are the fields that do not outlive a crash: code, and the way back in. The memo has the wish.
var notChoices = []string{"Game", "Input", "Journal", "Tamper", "Logger", "Pipe", "PageFiles", "SeatDir", "Resume", "ReplaceChoices", "Wish"}

// chooseEverything gives every other field a value, however many there come to be.
func chooseEverything(t *testing.T, v reflect.Value) {
	samples := []any{true, "chosen", 3, uint16(3), 1.5, []string{"chosen"}, map[string][]string{"flag": {"chosen"}},
		netip.MustParseAddr("127.0.0.1"), rollback.FixedDelay(0)}
	for i := range v.NumField() {
		field, name := v.Field(i), v.Type().Field(i).Name
		sample := slices.IndexFunc(samples, func(sample any) bool { return reflect.TypeOf(sample) == field.Type() })
		switch {
		case slices.Contains(notChoices, name):
		case sample >= 0:
			field.Set(reflect.ValueOf(samples[sample]))
		case field.Kind() == reflect.Struct:
			chooseEverything(t, field)
		default:
			t.Fatalf("%s is a %v: give this test a sample of it, or list it as no choice", name, field.Type())
		}
	}
}

// takeSeat does to the key file what a player does who gets into the room, and then crashes.
func takeSeat(t *testing.T, player rollback.Player, invitation string, cfg toyConfig, network Network) (*driver, toyConfig, error) {
	t.Helper()
	to, err := invite.Parse(invitation)
	if err != nil {
		t.Fatal(err)
	}
	b := &driver{network: network, player: player, to: to, keys: roomkey.Of(to.Code)}
	if err := b.recall(); err != nil {
		return nil, cfg, err
	}
	key := store.Open(b.keyPath(), termsOf(b, cfg))
	if key.Unsaved != nil {
		t.Fatal(key.Unsaved)
	}
	key.Admitted()
	key.Close()
	cfg.restore(b.saved)
	return b, cfg, nil
}

func mustTakeSeat(t *testing.T, player rollback.Player, invitation string, cfg toyConfig, network Network) (*driver, toyConfig) {
	t.Helper()
	b, cfg, err := takeSeat(t, player, invitation, cfg, network)
	if err != nil {
		t.Fatal(err)
	}
	return b, cfg
}

func comingBack(player rollback.Player, dir string) Network {
	if player == rollback.Host {
		return Network{SeatDir: dir, Resume: someCode}
	}
	return Network{SeatDir: dir}
}

func TestEveryChoiceOutlivesTwoCrashes(t *testing.T) {
	for _, player := range []rollback.Player{rollback.Host, rollback.Guest} {
		cfg, network := toyConfig{}, Network{SeatDir: t.TempDir()}
		chooseEverything(t, reflect.ValueOf(&cfg).Elem())
		chooseEverything(t, reflect.ValueOf(&network).Elem())
		mustTakeSeat(t, player, someCode, cfg, network)
		for range 2 {
			b, restored := mustTakeSeat(t, player, someCode, toyConfig{}, comingBack(player, network.SeatDir))
			if b.network.Resume = ""; !reflect.DeepEqual(b.network, network) || !reflect.DeepEqual(restored, cfg) {
				t.Errorf("player %d chose\n%+v\n%+v\nand came back with\n%+v\n%+v", player, network, cfg, b.network, restored)
			}
		}
	}
}

func TestAChoiceThatIsGivenAgainWins(t *testing.T) {
	dir := t.TempDir()
	first := Network{SeatDir: dir, RelayOnly: true, Port: 1, Services: Services{NoDHT: true, NoMailbox: true}}
	mustTakeSeat(t, rollback.Host, someCode, toyConfig{Name: "Ann", Stay: true}, first)

	again := Network{SeatDir: dir, Resume: someCode, Port: 2, Services: Services{DHT: []string{"node"}}}
	b, cfg := mustTakeSeat(t, rollback.Host, someCode, toyConfig{Name: "Bo"}, again)
	if n := b.network; !n.RelayOnly || n.Port != 2 || n.Services.NoDHT || !n.Services.NoMailbox || cfg.Name != "Bo" || !cfg.Stay {
		t.Errorf("came back with %+v and %+v", n, cfg)
	}

	mustTakeSeat(t, rollback.Host, someCode, toyConfig{}, Network{SeatDir: dir, Resume: someCode, ReplaceChoices: true})
	if saved, err := SavedChoices(dir, someCode, rollback.Host); err != nil || !reflect.DeepEqual(saved, &Choices{}) {
		t.Errorf("after all were turned off, %+v are saved: %v", saved, err)
	}
}

func TestALinkTurnsOnNoServiceForAGuestWhoComesBack(t *testing.T) {
	const link = "https://example.org/#" + someCode + "-8HW3C&mailbox=ws://127.0.0.1:1/v1&dht=127.0.0.1:1"
	first := Network{SeatDir: t.TempDir(), Bind: netip.MustParseAddr("127.0.0.1"), Services: Services{NoDHT: true}}
	mustTakeSeat(t, rollback.Guest, link, toyConfig{}, first)
	d, err := visitorDriver(link, false, comingBack(rollback.Guest, first.SeatDir))
	if err != nil {
		t.Fatal(err)
	}
	defer d.close()
	err = prepare(t.Context(), d, toyConfig{})
	if got := d.network.Services; err != nil || !got.NoDHT || got.Mailbox != "ws://127.0.0.1:1/v1" {
		t.Errorf("came back with %+v: %v", got, err)
	}
}

func TestTheBareCodeLeadsBackToWhereTheRoomWas(t *testing.T) {
	const internetCode = someCode + "-8HW3C"
	dir := t.TempDir()
	mustTakeSeat(t, rollback.Host, internetCode, toyConfig{}, Network{SeatDir: dir, Internet: true})
	mustTakeSeat(t, rollback.Guest, someCode+"@relay.example", toyConfig{}, Network{SeatDir: dir, Relay: "usual.example"})

	host, _ := mustTakeSeat(t, rollback.Host, someCode, toyConfig{}, comingBack(rollback.Host, dir))
	guest, _ := mustTakeSeat(t, rollback.Guest, someCode, toyConfig{}, comingBack(rollback.Guest, dir))
	if host.to.String() != internetCode || guest.network.Relay != "relay.example" {
		t.Errorf("the host is at %v, and the guest looks at %q", host.to, guest.network.Relay)
	}
}

func TestChoicesThatCannotBeReadGiveNoSeat(t *testing.T) {
	for name, spoil := range map[string]func(string) string{
		"missing":   func(file string) string { return file[:ed25519.SeedSize] },
		"cut short": func(file string) string { return file[:len(file)-1] },
		"emptied":   func(file string) string { key, _, _ := strings.Cut(file, `{"Choices"`); return key + "{}" },
		"misspelt":  func(file string) string { return strings.Replace(file, "RelayOnly", "RelayOnlz", 1) },
	} {
		for _, player := range []rollback.Player{rollback.Host, rollback.Guest} {
			dir := t.TempDir()
			b, _ := mustTakeSeat(t, player, someCode, toyConfig{}, Network{SeatDir: dir, RelayOnly: true, RelayKey: "secret"})
			path := b.keyPath()
			if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
				t.Fatal(info, err)
			}
			content, err := os.ReadFile(path)
			if err = errors.Join(err, os.WriteFile(path, []byte(spoil(string(content))), 0o600)); err != nil {
				t.Fatal(err)
			}
			if _, _, err := takeSeat(t, player, someCode, toyConfig{}, comingBack(player, dir)); err == nil || !strings.Contains(err.Error(), "cannot be read") {
				t.Errorf("%s: player %d got %v", name, player, err)
			}
		}
	}
}

func TestAResumeThatFailsLeavesTheChoicesAsTheyWere(t *testing.T) {
	cfg := toyConfig{Game: toy.Game{}, Input: func(*toy.State) toy.Input { return 0 }}
	first := Network{SeatDir: t.TempDir(), Bind: netip.MustParseAddr("127.0.0.1")}
	mustTakeSeat(t, rollback.Host, someCode, cfg, first)
	mistaken := comingBack(rollback.Host, first.SeatDir)
	mistaken.RelayOnly = true
	if err := Host(t.Context(), cfg, mistaken, func(*Seat[toy.State, toy.Input]) {}); err == nil {
		t.Fatal("it hid its address with no relay")
	}
	if saved, err := SavedChoices(first.SeatDir, someCode, rollback.Host); err != nil || saved.Network.RelayOnly {
		t.Errorf("%+v are saved: %v", saved, err)
	}
}

func TestAnInternetGameIsNotResumedElsewhere(t *testing.T) {
	dir := t.TempDir()
	mustTakeSeat(t, rollback.Host, someCode+"-8HW3C", toyConfig{}, Network{SeatDir: dir, Internet: true})
	for _, again := range []Network{{ReplaceChoices: true}, {Relay: "relay.example"}} {
		again.SeatDir, again.Resume = dir, someCode
		if _, _, err := takeSeat(t, rollback.Host, someCode, toyConfig{}, again); err == nil || !strings.Contains(err.Error(), "hosted by internet code") {
			t.Errorf("%+v: %v", again, err)
		}
	}
}
