package main

import (
	"bytes"
	"image/gif"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// copyIn gives the user a copy of one of the repository's files.
func (u *user) copyIn(name, source string) {
	content, err := os.ReadFile(source)
	if err != nil {
		u.tb.Fatal(err)
	}
	u.file(name, string(content))
}

func userWithReplays(t *testing.T) *user {
	u := newUser(t)
	u.copyIn("duel.btrec", "../../client/internal/check/testdata/v2-duel.btrec")
	u.copyIn("classic.btr", "../../client/internal/archive/btr/testdata/v1-classic.btr")
	return u
}

func TestSixSecondsOfEitherRulesMakeASmallSmoothClip(t *testing.T) {
	if testing.Short() {
		t.Skip("painting is slow, and has one goroutine")
	}
	t.Parallel()
	u := userWithReplays(t)
	for args, out := range map[string]string{"clip duel.btrec --from 400 --to 760 --out a.gif": "a.gif", "clip classic.btr": "classic.gif"} {
		said := u.start(args).wantExit(exitOK).stdout.String()
		content, err := os.ReadFile(filepath.Join(u.home, out))
		if err != nil || !strings.HasPrefix(said, out) {
			t.Fatalf("%s: said %q: %v", args, said, err)
		}
		decoded, err := gif.DecodeAll(bytes.NewReader(content))
		if err != nil {
			t.Fatal(err)
		}
		var hundredths, moving int
		for i, frame := range decoded.Image {
			if hundredths += decoded.Delay[i]; frame.Rect.Dx() > 1 {
				moving++
			}
		}
		if hundredths != 600 || moving < 6*20 || decoded.Config.Width < 480 || len(content) >= 4e6 {
			t.Errorf("%s: %d frames move in %d hundredths, %d wide, in %d bytes", args, moving, hundredths, decoded.Config.Width, len(content))
		}
	}
}

func TestAClipThatIsRefusedSaysWhyAndWritesNothing(t *testing.T) {
	t.Parallel()
	u := userWithReplays(t)
	taken := u.file("taken.gif", "mine")
	for _, c := range []struct {
		args, says string
		status     int
	}{
		{"clip", "needs a replay file", exitBadInput},
		{"clip taken.gif", "not a Backtrack replay", exitBadInput},
		{"clip duel.btrec --from 0 --to 1801", "at most 1800 ticks (30 seconds)", exitBadInput},
		{"clip duel.btrec --from 9 --to 9", "must end after", exitBadInput},
		{"clip duel.btrec --from 2147483647", "runs from tick 0 to", exitBadInput},
		{"clip duel.btrec --from soon", "--from", exitBadInput},
		{"clip duel.btrec --to 1 --out taken.gif", "never overwritten", exitBadInput},
		{"clip duel.btrec --to 1 --out missing/a.gif", "missing", exitFailed},
	} {
		if said := u.start(c.args).wantExit(c.status).stderr.String(); strings.Count(said, "\n") != 1 || !strings.Contains(said, c.says) {
			t.Errorf("%s: said %q, want one line with %q", c.args, said, c.says)
		}
	}
	files, _ := os.ReadDir(u.home)
	if content, _ := os.ReadFile(taken); string(content) != "mine" || len(files) != 3 {
		t.Errorf("the folder has %v, and the file that was there %q", files, content)
	}
}
