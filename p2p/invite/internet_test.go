package invite

import (
	"math/rand/v2"
	"net/netip"
	"strings"
	"testing"
)

// internetCodes returns seeded internet codes.
func internetCodes(n int) (codes []Invite) {
	random := rand.NewChaCha8([32]byte{7})
	for range n {
		code, _ := NewCode(random) // that source cannot fail
		extra, _ := NewExtra(random)
		codes = append(codes, Invite{Code: code, Extra: extra})
	}
	return codes
}

func TestAnInternetCodeIsFoundHoweverItIsPassedOn(t *testing.T) {
	for _, want := range internetCodes(60) {
		code := want.String()
		long := Invite{Code: want.Code, Addrs: []netip.AddrPort{netip.MustParseAddrPort("203.0.113.1:5")}}
		for _, text := range []string{
			code, strings.ToLower(code), strings.ReplaceAll(code, "-", ""), strings.ReplaceAll(code, "-", " "),
			strings.ReplaceAll(code, "-", "\u2011"), code[:12] + "\n> " + code[12:],
			"backtrack join " + code, "my code is " + code + " hurry up", "it is " + strings.ToLower(code) + ", see you",
			"Hosting " + want.Code.String() + ".\n  backtrack join " + code + "\n  or " + long.String(),
		} {
			if got, err := Parse(text); err != nil || got.Code != want.Code || got.Extra != want.Extra || len(got.Addrs) > 0 {
				t.Errorf("%q: %v, %v", text, got, err)
			}
		}
	}
}

func TestAWordAfterAShortCodeNeverMakesItAnInternetCode(t *testing.T) {
	for _, with := range internetCodes(200) {
		short := with.Code.String()
		for _, text := range []string{short + " thanx", "thanx " + short, short + " READY", strings.ToLower(short) + " mates", "join " + short + " quick please"} {
			if got, err := Parse(text); err != nil || got.String() != short {
				t.Errorf("%q: %v, %v", text, got, err)
			}
		}
	}
}

func TestEveryWrongOrSwappedCharacterOfAnInternetCodeIsATypo(t *testing.T) {
	for _, right := range internetCodes(3) {
		symbols := normalize(right.String())
		var wrong []string
		for i := range symbols {
			wrong = append(wrong, symbols[:i]+symbols[i+1:])
			for _, r := range alphabet {
				wrong = append(wrong, symbols[:i]+string(r)+symbols[i+1:])
			}
			for j := range i {
				swapped := []byte(symbols)
				swapped[i], swapped[j] = swapped[j], swapped[i]
				wrong = append(wrong, string(swapped))
			}
		}
		for _, w := range wrong {
			text := w[:5] + "-" + w[5:10] + "-" + w[10:]
			if got, err := Parse(text); w != symbols && err == nil {
				t.Errorf("%s was taken for %v", text, got)
			}
		}
	}
}
