package invite

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"strings"
	"testing"
)

func codes(n int) (list []Code) {
	random := rand.NewChaCha8([32]byte{1})
	for range n {
		code, _ := NewCode(random)
		list = append(list, code)
	}
	return list
}

func TestCodesReadAsPeopleTypeThem(t *testing.T) {
	for _, code := range codes(200) {
		text := code.String()
		for _, typed := range []string{
			text, strings.ToLower(text), " " + strings.Join(strings.Split(text, ""), " ") + "\r\n", "“" + text + "”.",
			strings.NewReplacer("0", "O", "1", "l", "-", "–").Replace(text), strings.NewReplacer("0", "o", "1", "I", "-", "").Replace(text),
		} {
			if got, err := Parse(typed); err != nil || got.Code != code {
				t.Fatalf("%q: %v, %v", typed, got, err)
			}
		}
	}
}

func TestEveryWrongCharacterAndEverySwapIsATypo(t *testing.T) {
	wantTypo := func(original string, typed []byte) {
		if _, err := ParseCode(string(typed)); string(typed) != original && err == nil {
			t.Fatalf("%s passes for %s", typed, original)
		}
	}
	for _, code := range codes(50) {
		original := code.symbols()
		for i := range original {
			for _, wrong := range []byte(alphabet + "U") {
				typed := []byte(original)
				typed[i] = wrong
				wantTypo(original, typed)
			}
			for j := range i {
				typed := []byte(original)
				typed[i], typed[j] = typed[j], typed[i]
				wantTypo(original, typed)
			}
		}
	}
}

func TestRelayInvites(t *testing.T) {
	code := codes(1)[0]
	for typed, want := range map[string]string{
		"@relay.example.org": "relay.example.org", "@ relay.example.org:9000.\r\n": "relay.example.org:9000",
		"@192.0.2.1>": "192.0.2.1", "@[2001:db8::1]:7": "[2001:db8::1]:7", "@2001:db8::1": "2001:db8::1", "@::1": "::1",
		"@": "", "@host:0": "", "@host:70000": "", "@:0": "", "@" + strings.Repeat("a", 300): "",
	} {
		got, err := Parse(code.String() + typed)
		if got.Relay != want || (want == "") != (err != nil) {
			t.Errorf("%q: %q, %v", typed, got.Relay, err)
		}
	}
}

func addrs(list ...string) (parsed []netip.AddrPort) {
	for _, text := range list {
		parsed = append(parsed, netip.MustParseAddrPort(text))
	}
	return parsed
}

func longExample() Invite {
	return Invite{Code: codes(1)[0], Addrs: addrs("203.0.113.7:40001", "[2001:db8::7]:7847"), STUN: addrs("198.51.100.1:3478"), Strict: true}
}

func TestALongInviteSurvivesAChat(t *testing.T) {
	want := longExample()
	text := want.String()
	for _, pasted := range []string{
		text, strings.ToLower(text), "`" + text + "`", "[12:01] me@home: BT1 is short for it, so run backtrack join " + text + " and hurry up!",
		"> " + text[:30] + "\r\n> " + text[30:], strings.ReplaceAll(text, "-", "\u200b—"), strings.ReplaceAll(text, "-", ""),
	} {
		if got, err := Parse(pasted); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %+v, %v", pasted, got, err)
		}
	}
}

func TestWhatIsNotAnInviteIsToldApart(t *testing.T) {
	text := longExample().String()
	for pasted, want := range map[string]string{
		text[:len(text)-5]:                         "cut short",
		strings.Replace(text, "-", "-7", 1):        "cut short or altered",
		Reply{Addrs: longExample().Addrs}.String(): "this is a reply code",
		"":                             "this has 0",
		"K7M4Q":                        "this has 5",
		"K7M4Q-X9P2Ж":                  "never contains",
		strings.Repeat("A", maxText+1): "never longer",
	} {
		if _, err := Parse(pasted); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: %v", pasted, err)
		}
	}
}

func TestAReplyAnswersOneRoom(t *testing.T) {
	want := Reply{Room: [16]byte{1, 2, 3}, Addrs: addrs("203.0.113.9:1"), Strict: true}
	if got, err := ParseReply("ok: "+want.String(), want.Room); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%+v, %v", got, err)
	}
	if _, err := ParseReply(want.String(), [16]byte{9}); err == nil || !strings.Contains(err.Error(), "another game") {
		t.Error(err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(longExample().String())
	f.Add(codes(1)[0].String() + "@[::1]:9")
	f.Add(Reply{Addrs: longExample().Addrs}.String())
	f.Fuzz(func(t *testing.T, text string) {
		if v, err := Parse(text); err == nil {
			if again, err := Parse(v.String()); err != nil || !reflect.DeepEqual(again, v) {
				t.Errorf("%+v became %+v, %v", v, again, err)
			}
		}
		if r, err := ParseReply(text, [16]byte{}); err == nil && len(r.Addrs) > MaxAddrs {
			t.Errorf("%d addresses", len(r.Addrs))
		}
	})
}

func ExampleParse() {
	v, err := Parse("k7m4q x9p2T @ relay.example.org")
	fmt.Println(v, err)
	_, err = Parse("K7M4Q-X9P3T")
	fmt.Println(err)
	// Output:
	// K7M4Q-X9P2T@relay.example.org <nil>
	// typo: a character of K7M4Q-X9P3T is wrong; check it with your friend
}
