package console

import (
	"bufio"
	"io"
	"strings"
)

// maxLineBytes holds more characters than any invite may be pasted among, so a
// line that is cut is refused whole.
const maxLineBytes = 16 << 10

// ReadLines calls use with each line that is not blank, until in ends. Of a
// longer line, only the first 16 KiB are used. If in is a terminal, a job in the
// background is not stopped, and reads again once it is in the foreground.
func ReadLines(in io.Reader, use func(line string)) {
	lines := bufio.NewReaderSize(inForeground(in), maxLineBytes)
	for skipping := false; ; {
		part, more, err := lines.ReadLine()
		if err != nil {
			return
		}
		if line := strings.TrimSpace(string(part)); line != "" && !skipping {
			use(line)
		}
		skipping = more
	}
}
