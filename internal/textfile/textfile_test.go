package textfile

import (
	"errors"
	"strings"
	"testing"
)

func TestTextComesBackAsItWasSaved(t *testing.T) {
	for _, saved := range []string{"aë", "\ufeffaë", "\xff\xfea\x00\xeb\x00", "\xfe\xff\x00a\x00\xeb", "a\x00\xeb\x00", "\x00a\x00\xeb"} {
		f, err := Read(strings.NewReader(saved), len(saved))
		if err != nil || f.Text != "aë" {
			t.Errorf("%q is read as %q, %v", saved, f.Text, err)
		}
		if again, err := f.Bytes(); err != nil || string(again) != saved {
			t.Errorf("%q is written as %q, %v", saved, again, err)
		}
		if _, err := Read(strings.NewReader(saved), len(saved)-1); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%q over the limit: %v", saved, err)
		}
	}
}
