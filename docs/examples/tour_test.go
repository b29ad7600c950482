package examples_test

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var makeBreaks = flag.Bool("break", false, "make each of the tour's breaks, and require that its test fails as the tour says")

var (
	// tourStep matches a test's command, the line to break, and words from the failure.
	tourStep = regexp.MustCompile("(?s)```sh\ngo test (\\S+) -run (\\w+)\n```.*?```diff\n--- (\\S+)\n-([^\n]+)\n\\+([^\n]+)\n```\n\nIt fails with `([^`]+)`")
	// quotation matches a block of Go, whose first line names its file.
	quotation = regexp.MustCompile("(?s)```go\n// (\\S+)\n(.*?)\n```")
	fileLink  = regexp.MustCompile(`\]\(([^)#]+)`)
	heading   = regexp.MustCompile(`(?m)^## \d+\. `)
)

type step struct{ pkg, test, file, sound, broken, failure string }

func tourSteps(t *testing.T) (steps []step) {
	tour := read("../tour.md")
	for _, m := range tourStep.FindAllStringSubmatch(tour, -1) {
		steps = append(steps, step{pkg: m[1], test: m[2], file: m[3], sound: m[4], broken: m[5], failure: m[6]})
	}
	if all := len(heading.FindAllString(tour, -1)); len(steps) != all || all == 0 {
		t.Fatalf("%d of the tour's %d steps have a test, a break and its failure", len(steps), all)
	}
	return steps
}

func TestTheToursFilesAndQuotationsExist(t *testing.T) {
	tour := read("../tour.md")
	for _, link := range fileLink.FindAllStringSubmatch(tour, -1) {
		if _, err := os.Stat(filepath.Join("..", link[1])); err != nil {
			t.Error(err)
		}
	}
	quotations := quotation.FindAllStringSubmatch(tour, -1)
	if all := strings.Count(tour, "```go\n"); len(quotations) != all {
		t.Errorf("%d of the tour's %d blocks of Go name their file", len(quotations), all)
	}
	unindent := strings.NewReplacer("\t", "").Replace
	for _, q := range quotations {
		if file, code := q[1], q[2]; !strings.Contains(unindent(read(filepath.Join(root, file))), unindent(code)) {
			t.Errorf("%s no longer has:\n%s", file, code)
		}
	}
}

func TestEachStepOfTheTourHasItsTestAndItsLine(t *testing.T) {
	for _, s := range tourSteps(t) {
		var tests strings.Builder
		for _, file := range must(filepath.Glob(filepath.Join(root, s.pkg, "*_test.go"))) {
			tests.WriteString(read(file))
		}
		if !strings.Contains(tests.String(), "\nfunc "+s.test+"(") {
			t.Errorf("%s has no %s", s.pkg, s.test)
		}
		if strings.Count(read(filepath.Join(root, s.file)), s.sound) != 1 {
			t.Errorf("%s no longer has exactly one %q", s.file, s.sound)
		}
		if *makeBreaks {
			t.Run(s.test, s.mustFail)
		}
	}
}

// mustFail runs the step's test with its break, through an overlay that leaves the source untouched.
func (s step) mustFail(t *testing.T) {
	broken, overlay := filepath.Join(t.TempDir(), "broken.go"), filepath.Join(t.TempDir(), "overlay.json")
	source := strings.Replace(read(filepath.Join(root, s.file)), s.sound, s.broken, 1)
	must(0, os.WriteFile(broken, []byte(source), 0o600))
	must(0, os.WriteFile(overlay, must(json.Marshal(map[string]any{"Replace": map[string]string{s.file: broken}})), 0o600))
	test := exec.CommandContext(t.Context(), "go", "test", "-overlay", overlay, s.pkg, "-run", s.test)
	test.Dir = root
	output, _ := test.CombinedOutput() // the output says whether it failed, and why
	t.Logf("%s", output)
	if !strings.Contains(string(output), "--- FAIL: "+s.test) || !strings.Contains(string(output), s.failure) {
		t.Errorf("it did not fail with %q", s.failure)
	}
}
