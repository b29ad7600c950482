package match

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/internal/inuse"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/sim/replay"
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
	paths, _ := Replays(dir)
	paths = slices.DeleteFunc(paths, func(path string) bool { return !datedName.MatchString(filepath.Base(path)) })
	var past []string
	started := map[string]time.Time{}
	for _, path := range paths[:min(len(paths), maxDated)] {
		if header, err := readHeader(path); err == nil && !header.Started.After(now) {
			past, started[path] = append(past, path), header.Started
		}
	}
	slices.SortStableFunc(past, func(a, b string) int { return started[b].Compare(started[a]) })
	return past
}

func readHeader(path string) (replay.Header, error) {
	file, err := os.Open(path)
	if err != nil {
		return replay.Header{}, err
	}
	reader, err := replay.NewReader(file)
	if err = cmp.Or(err, file.Close()); err != nil {
		return replay.Header{}, err
	}
	return reader.Header, nil
}

// unwanted reports whether a recording is uneventful, and still has the very name
// that its header gives. So any change of name keeps a replay.
func unwanted(file *os.File, info fs.FileInfo) bool {
	recording, err := replay.Load(file)
	return err == nil && info.Name() == defaultName(recording.Header) && uneventful(recording)
}

// uneventful reports whether a recording is evidence of nothing: no desync, no
// crash and no failure.
func uneventful(r *replay.Playback) bool {
	calm := r.Reason == reasonFinished || r.Reason == reasonLeft || r.Reason == string(p2p.PeerQuit)
	return calm && r.Incomplete == nil && len(r.Desyncs) == 0
}
