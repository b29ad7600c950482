package plain

import (
	"regexp"
	"runtime"
	"strings"
)

var bareWord = regexp.MustCompile(`^[\w@:./-]+$`)

// ShellWord returns text as one word of a command that can be pasted into a shell.
func ShellWord(text string) string {
	switch {
	case bareWord.MatchString(text):
		return text
	case runtime.GOOS == "windows":
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
