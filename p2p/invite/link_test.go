package invite

import (
	"reflect"
	"strings"
	"testing"
)

func linkTo(t testing.TB, invitation string, link Link) Invite {
	to, err := Parse(invitation)
	if err != nil {
		t.Fatal(err)
	}
	to.Link = link
	return to
}

func TestALinkIsReadWholeHoweverItIsSent(t *testing.T) {
	for _, to := range []Invite{
		linkTo(t, "K7M4Q-X9P2T@192.168.1.5", Link{Page: "http://192.168.1.5:7847/"}),
		linkTo(t, "K7M4Q-X9P2T@[fd00::5]:7000", Link{Page: "http://[fd00::5]:7000/"}),
		linkTo(t, "K7M4Q-X9P2T@relay.example.org", Link{Page: "https://8hw3c-7k2m9.example.org/ABCDE-12345/?v=1"}),
		linkTo(t, "K7M4Q-X9P2T-8HW3C", Link{Page: "https://example.org/my%20game/", DHT: []string{"example.org:6881"}}),
		linkTo(t, "K7M4Q-X9P2T-8HW3C", Link{
			Page: "https://example.org/", NoDHT: true,
			Mailboxes: []string{"wss://example.org/v1?a=b&c", "ws://[2001:db8::1]:4000/v1"}, STUN: []string{"example.org:3478"},
		}),
	} {
		url := to.URL()
		for _, text := range []string{
			url, "Come and play: " + url + ".", "<" + url + ">", "[play](" + url + ")", "**" + url + "**", url + "\r\n",
			strings.ReplaceAll(url, "&", "&amp;"), strings.ReplaceAll(url, "@", "%40"), to.Code.String() + " or " + url,
		} {
			if got, err := Parse(text); err != nil || !reflect.DeepEqual(got, to) {
				t.Errorf("%q gave %+v and %v", text, got, err)
			}
		}
	}
}

func TestATypoInALinkIsNamedAndAnotherLinkIsPassedOver(t *testing.T) {
	if _, err := Parse("https://example.org/#K7M4Q-X9P2V"); err == nil || !strings.Contains(err.Error(), "K7M4Q-X9P2V") {
		t.Errorf("a wrong character gave %v", err)
	}
	if to, err := Parse("See https://example.org/rules#scoring and join K7M4Q-X9P2T"); err != nil || to.URL() != "" {
		t.Errorf("a link to something else gave %+v and %v", to, err)
	}
}

func TestAPageIsAWebAddressThatCanTakeAFragment(t *testing.T) {
	for page, good := range map[string]bool{
		"https://example.org/duel/": true, "http://192.0.2.1:8080": true,
		"example.org": false, "javascript:alert(1)": false, "https://example.org/#top": false, "https://example.org/a b": false,
		"https://ann:secret@example.org/": false, "https://example.org/\x1b[2J": false, "https://example.org/" + strings.Repeat("a", maxPage): false,
	} {
		if err := CheckPage(page); (err == nil) != good {
			t.Errorf("%q gave %v", page, err)
		}
	}
}

func FuzzALinkThatIsReadLeadsToTheSameGameWhenWrittenAgain(f *testing.F) {
	f.Add("https://example.org/#K7M4Q-X9P2T-8HW3C&mailbox=wss://example.org/v1&stun=a&dht=")
	f.Add("(http://[fd00::5]:7000/#K7M4Q-X9P2T@[fd00::5]:7000)")
	f.Fuzz(func(t *testing.T, text string) {
		to, err := Parse(text)
		if err != nil || to.URL() == "" || len(to.URL()) > maxText {
			return
		}
		if again, err := Parse(to.URL()); err == nil && again.Code != to.Code {
			t.Fatalf("%q gave %v, whose link gave %v", text, to, again)
		}
	})
}
