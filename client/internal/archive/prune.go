package archive

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/internal/inuse"
	"github.com/backtrack-game/backtrack/p2p"
)

const (
	// keptReplays is months of evenings, in about 20 MB.
	keptReplays = 200
	// maxDated bounds how many recordings' headers one match reads.
	maxDated = 2000
	// maxPruned bounds how many old recordings it reads whole.
	maxPruned = 20
)

// prune removes uneventful recordings that are older than the newest keep, as of
// now. It is housekeeping, so whatever it cannot read or remove it leaves for next time.
func prune(dir string, keep int, now time.Time) {
	paths := pastRecordings(dir, now)
	for _, path := range paths[min(keep, len(paths)):min(keep+maxPruned, len(paths))] {
		inuse.RemoveIf(path, unwanted)
	}
}

// pastRecordings returns the dated recordings in dir, newest first by what their
// headers say. It leaves out those from after now: the clock was wrong then or is
// wrong now, and they must not crowd out the matches played since.
func pastRecordings(dir string, now time.Time) []string {
	paths, _ := List(dir)
	paths = slices.DeleteFunc(paths, func(path string) bool { return !datedName.MatchString(filepath.Base(path)) })
	var past []string
	started := map[string]time.Time{}
	for _, path := range paths[:min(len(paths), maxDated)] {
		if header, err := readFile(path, readHeader); err == nil && !header.Started.After(now) {
			past, started[path] = append(past, path), header.Started
		}
	}
	slices.SortStableFunc(past, func(a, b string) int { return started[b].Compare(started[a]) })
	return past
}

// unwanted reports whether a recording is uneventful, and still has the very name
// that its header gives. So any change of name keeps a replay.
func unwanted(file *os.File, info fs.FileInfo) bool {
	recording, err := readReplay(file)
	return err == nil && info.Name() == defaultName(recording.Header)+recording.extension && uneventful(recording)
}

// uneventful reports whether a recording is evidence of nothing: no desync, no
// crash and no failure.
func uneventful(r *Replay) bool {
	calm := slices.Contains([]string{Finished, Left, string(p2p.PeerQuit), string(p2p.SentAway)}, r.Reason)
	return calm && r.Incomplete == nil && len(r.Desyncs) == 0
}
