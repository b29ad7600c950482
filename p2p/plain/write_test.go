package plain

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
)

func TestJSONKeepsItsValuesAndShowsOnlyText(t *testing.T) {
	const value = "é\x1b\n\x7f\u009b\u202e\u2066"
	var out bytes.Buffer
	if err := json.NewEncoder(JSON(&out)).Encode(value); err != nil {
		t.Fatal(err)
	}
	var again string
	if err := json.Unmarshal(out.Bytes(), &again); err != nil || again != value {
		t.Errorf("read back %q, %v", again, err)
	}
	if line := strings.TrimSuffix(out.String(), "\n"); Mark(line) != line {
		t.Errorf("wrote %q", line)
	}
}
