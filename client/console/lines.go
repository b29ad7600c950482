package console

import (
	"bufio"
	"io"
	"strings"
)

// maxLineBytes is far more than a reply code with a chat message around it.
const maxLineBytes = 4096

// ReadLines calls use with each line that is not blank, until in ends. Of a
// longer line, only the first 4 KiB are used.
func ReadLines(in io.Reader, use func(line string)) {
	lines := bufio.NewReaderSize(in, maxLineBytes)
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
