package plain

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf16"
)

// WriteLines writes each of lines through [Line], so that none can pass for two.
func WriteLines(w io.Writer, lines ...string) error {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(Line(line) + "\n")
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// JSON returns a writer for compact JSON, of which each write must be whole lines.
// It escapes the controls that encoders let through, so a script reads
// the same values and a terminal sees only text.
func JSON(w io.Writer) io.Writer { return jsonWriter{w} }

type jsonWriter struct{ out io.Writer }

func (w jsonWriter) Write(data []byte) (int, error) {
	var escaped []byte
	for _, r := range string(data) {
		if r == '\n' || !control(r) {
			escaped = append(escaped, string(r)...)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	if _, err := w.out.Write(escaped); err != nil {
		return 0, err
	}
	return len(data), nil
}
