package bencode

import (
	"bytes"
	"strings"
	"testing"
)

const sample = "d1:ad2:id3:abc3:seqi-12ee1:eli201e0:e1:y1:qe"

func TestADictionaryReadsAndWritesTheSame(t *testing.T) {
	d := Decode([]byte(sample))
	if got := string(Encode(d)); got != sample || Get[Int](Get[Dict](d, "a"), "seq") != -12 || Get[Int](d, "y") != 0 {
		t.Errorf("it reads as %s", got)
	}
}

func TestWhatIsMalformedIsNothing(t *testing.T) {
	bad := []string{
		"", "i1e", "d1:ae", "di1ei2ee", "d1:a-1:e", "d1:a99999999999999:xe", "d1:ai99999999999999999999ee", "d1:aiee",
		"d1:a" + strings.Repeat("l", 500) + strings.Repeat("e", 501),
	}
	for cut := range len(sample) {
		bad = append(bad, sample[:cut])
	}
	for _, text := range bad {
		if d := Decode([]byte(text)); d != nil {
			t.Errorf("%q reads as %v", text, d)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, data []byte) {
		if d := Decode(data); d != nil {
			written := Encode(d)
			if len(written) > len(data) || !bytes.Equal(Encode(Decode(written)), written) {
				t.Errorf("it is written as %q", written)
			}
		}
	})
}
