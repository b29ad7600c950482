package invite

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/width"
)

// messages are what people write around an invite.
var messages = []string{
	"%s",
	"backtrack join %s",
	"  To play:   backtrack join '%s'\r\n",
	"my code is %s see you",
	"today %s there",
	"here—%s—hurry!",
	"“%s”, then press Enter…",
	"**%s** 🎮",
	"_%s_",
	"[12:01] ann_1987@example.org: bring a brilliant friend, %s.",
	"> On 2026-03-14, Ann wrote:\n> %s\n>\n> Call 98765-43210",
	"コードは%sです。",
	"Мой код %s, заходи",
}

func replacing(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }

// manglings are what phones, input methods and chat programs do to one.
var manglings = map[string]func(string) string{
	"untouched":       replacing(),
	"lower case":      strings.ToLower,
	"full width":      width.Widen.String,
	"Japanese":        func(text string) string { return width.Widen.String(replacing("-", "ー", ".", "。")(text)) },
	"no-break hyphen": replacing("-", "\u2011"),
	"en dash":         replacing("-", "–"),
	"em dash":         replacing("-", "—"),
	"minus":           replacing("-", "−"),
	"invisible marks": replacing("-", "\u00ad-\u200b", "@", "\u200e@\u2060", ".", ".\ufeff"),
	"Arabic digits":   replacing("0", "٠", "7", "٧", "9", "۹"),
	"keycaps":         replacing("7", "7\ufe0f\u20e3"),
	"wrapped":         replacing("-", "-\r\n> "),
	"Markdown":        replacing("-", `\-`, ".", `\.`),
	"HTML":            replacing("-", "&#8209;", "@", "&#64;"),
}

func TestEveryFormIsFoundInEveryMessageHoweverMangled(t *testing.T) {
	code := codes(1)[0]
	for _, want := range []Invite{
		{Code: code}, {Code: Code{bits: code.bits, watch: true}}, longExample(), {Code: code, Port: 9000},
		{Code: code, Relay: "my-relay.example.org"}, {Code: code, Relay: "192.0.2.7:9000"}, {Code: code, Relay: "[2001:db8::7]:9000"},
	} {
		for name, mangle := range manglings {
			for _, message := range messages {
				pasted := fmt.Sprintf(message, mangle(want.String()))
				got, err := Parse(pasted)
				// Long dashes both in a code and around it leave nothing to tell where it ends.
				if endless := name == "em dash" && strings.Contains(message, longDash); endless && err != nil {
					continue
				}
				if err != nil || !reflect.DeepEqual(got, want) {
					t.Errorf("%s: %q gave %v, %v", name, pasted, got, err)
				}
			}
		}
	}
}

func TestAReplyIsFoundInEveryMessageHoweverMangled(t *testing.T) {
	want := Reply{Room: [16]byte{1, 2, 3}, Addrs: addrs("203.0.113.9:1")}
	for name, mangle := range manglings {
		for _, message := range messages {
			pasted := longExample().String() + "\n" + fmt.Sprintf(message, mangle(want.String()))
			if got, err := ParseReply(pasted, want.Room); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s: %q gave %v, %v", name, pasted, got, err)
			}
		}
	}
}

func TestAnyCodeIsFoundAndAnyTypoInItIsNamed(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs on one goroutine, and is slow under the race detector")
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i, code := range codes(2000) {
		message, text := messages[i%len(messages)], code.String()
		if i%2 == 0 {
			text = strings.ToLower(text)
		}
		if got, err := Parse(fmt.Sprintf(message, text)); err != nil || got.Code != code {
			t.Errorf("%q in %q gave %v, %v", text, message, got, err)
		}
		at := random.IntN(groupSymbols)
		other := string(alphabet[(strings.IndexByte(alphabet, code.String()[at])+1)%len(alphabet)])
		for _, mistyped := range []string{text[:at] + other + text[at+1:], text[:at] + text[at+1:], text + other} {
			if asWatchCode, _ := ParseCode(mistyped); asWatchCode.watch {
				continue // one more character makes a true watch code of one in a thousand
			}
			if got, err := Parse(fmt.Sprintf(message, mistyped)); err == nil || !strings.HasPrefix(err.Error(), "typo") {
				t.Errorf("%q in %q gave %v, %v", mistyped, message, got, err)
			}
		}
	}
}

func TestACodeTypedWithSpacesIsNotMixedWithItsNeighbours(t *testing.T) {
	for _, code := range codes(1000) {
		text := strings.ReplaceAll(code.String(), "-", " ")
		got, err := Parse("today " + text + " there")
		// One with hardly a digit may be refused as words.
		excused := err != nil && !mixed.MatchString(text)
		if got.Code != code && !excused {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
}

// wordsThatPassTheCheck returns pairs of ordinary words that ParseCode accepts.
func wordsThatPassTheCheck(t *testing.T) (pairs []string) {
	words := strings.Fields("about after again could every first games great hello later match maybe never night other ready right start still there these think three today water where which world")
	for _, first := range words {
		for _, second := range words {
			if _, err := ParseCode(first + second); err == nil {
				pairs = append(pairs, first+" "+second)
			}
		}
	}
	if len(pairs) < 10 {
		t.Fatalf("only %q pass", pairs)
	}
	return pairs
}

func TestOrdinaryWordsAreNeverTakenForACode(t *testing.T) {
	for _, pair := range wordsThatPassTheCheck(t) {
		for _, words := range []string{pair, strings.ToUpper(pair), strings.ReplaceAll(pair, " ", "")} {
			if got, err := Parse("well, " + words + " to you"); err == nil || strings.HasPrefix(err.Error(), "typo") {
				t.Errorf("%q gave %v, %v", words, got, err)
			}
			if got, err := Parse(words + " K7M4Q-X9P2T " + words); err != nil || got.String() != "K7M4Q-X9P2T" {
				t.Errorf("%q around a code gave %v, %v", words, got, err)
			}
			if got, err := Parse(words + " K7M4Q-X9P3T"); err == nil || !strings.Contains(err.Error(), "K7M4Q-X9P3T is wrong") {
				t.Errorf("%q before a typo gave %v, %v", words, got, err)
			}
		}
	}
}

func TestWhatAMessageMeans(t *testing.T) {
	const code = "K7M4Q-X9P2T"
	long := longExample()
	for pasted, want := range map[string]string{
		"Hosting 14D2P-F2DBN, over the internet.\n  To play:   backtrack join 14D2P-F2DBN@nas\n  To watch:  backtrack watch W-MJ5C2-KS7FX@nas": "14D2P-F2DBN@nas",
		"Hosting " + long.Code.String() + ". To play: backtrack join " + long.String():                                                         long.String(),
		code + "@relay.example.org<mailto:" + code + "@relay.example.org>:9000":                                                                code + "@relay.example.org:9000",

		"K7M4Q-X9P3T, sorry, " + code:                  code,
		code + " @ann are you in?":                     code,
		"K7M4Q X9P2T-8HW3C":                            code + "-8HW3C",
		"K7M4Q-X9P2T 8HW3C":                            code + "-8HW3C",
		"W " + code:                                    "W-" + code,
		"ann1987xyz: watch W-" + code:                  "W-" + code,
		"watch with W K7M4Q X9P2T":                     "W-" + code,
		code + "@localhost see you":                    code + "@localhost",
		code + "@relay.example.org: 9000":              code + "@relay.example.org:9000",
		code + "@https://relay.example.org/":           code + "@relay.example.org",
		"use " + code + "@14d2p-f2dbn.example.org":     code + "@14d2p-f2dbn.example.org",
		code + "@bücher.example":                       code + "@xn--bcher-kva.example",
		code + "@xn—bcher-kva.example":                 code + "@xn--bcher-kva.example",
		code + "@ゲーム.example":                          code + "@xn--sckyeod.example",
		Reply{Addrs: long.Addrs}.String() + " " + code: code,
	} {
		if got, err := Parse(pasted); err != nil || got.String() != want {
			t.Errorf("%q gave %v, %v; want %s", pasted, got, err, want)
		}
	}
}

func TestTwoReadingsOrNoneAreExplained(t *testing.T) {
	long := longExample()
	for pasted, want := range map[string]string{
		"K7M4Q-X9P2T or 14d2p-f2dbn":                      "two different codes here, K7M4Q-X9P2T and 14D2P-F2DBN",
		"K7M4Q-X9P2T@example.org or 14D2P-F2DBN":          "two different codes",
		"K7M4Q-X9P2T W-MJ5C2-KS7FX":                       "two different codes",
		"K7M4Q-X9P2T " + long.String():                    "two different codes",
		"K7M4Q-X9P2T@a.example K7M4Q-X9P2T@b.example":     "two different invites",
		"K7M4Q-X9P2T @bob.smith come":                     "someone in a chat",
		"use K7M4Q-X9P2T@example.org:9o00":                "the port",
		"use K7M4Q-X9P2T-8HW3":                            `this has 14: "K7M4Q-X9P2T-8HW3"`,
		"use К7M4Q-X9P2T":                                 "never contains 'К'",
		"14D2P-F2DBM, or watch W-MJ5C2-KS7FX":             "14D2P-F2DBM is wrong",
		"k7m4qx9p2t says 14D2P-F2DBM":                     "14D2P-F2DBM is wrong",
		"K7M4Q X9P2":                                      "this has 9",
		"K7M4Q-X9P2T 8HW3D":                               "is wrong",
		"it is k 7 m 4 q x 9 p 2 t ok":                    "give it alone",
		"bring your brilliant friends along this evening": "there is no code",
		long.Code.String() + " " + long.String()[:40]:     "cut short",
	} {
		if got, err := Parse(pasted); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, %v; want %q", pasted, got, err, want)
		}
	}
}

func TestAServersNameIsFoldedWhereverItIsGiven(t *testing.T) {
	host, port, err := SplitServer("my\u2011relay。example.org：９０００\u00a0", DefaultPort)
	if host != "my-relay.example.org" || port != 9000 || err != nil {
		t.Error(host, port, err)
	}
}

// Whatever stands around an invite, it is that invite or an error, and never another game.
func FuzzWordsAroundAnInvite(f *testing.F) {
	for _, message := range messages {
		before, after, _ := strings.Cut(message, "%s")
		f.Add(before, after)
	}
	want := longExample()
	f.Fuzz(func(t *testing.T, before, after string) {
		got, err := Parse(before + "\n" + want.String() + "\n" + after)
		if err == nil && got.Code != want.Code {
			t.Errorf("got %v", got)
		}
	})
}

func BenchmarkParseTheMostWords(b *testing.B) {
	text := strings.Repeat("a 1 ", maxText/4)
	for b.Loop() {
		_, _ = Parse(text)
	}
}
