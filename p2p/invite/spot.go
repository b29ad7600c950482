package invite

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A code's check passes one in 32 of all runs of ten letters, so it cannot tell
// a code from other words. This file does that by looks alone, and the check is
// then free to catch typos.

const (
	// groupSymbols is how many characters of a code stand between its dashes.
	groupSymbols = 5
	// A word of this many characters may be a code with some lost or added.
	minMistyped, maxMistyped = codeSymbols - 2, 2 * codeSymbols
	// enoughClues tell a code from ordinary words. Any one of them is common.
	enoughClues = 2
	// commandBytes is how far before a code our own command is looked for.
	commandBytes = 32
)

// codeLengths are the characters in each form of code, not counting a watch mark.
var codeLengths = []int{codeSymbols, internetSymbols}

var (
	// word takes in the alphabets that look like ours, so that a stray letter of theirs is named.
	word = regexp.MustCompile(`[\d\p{Latin}\p{Greek}\p{Cyrillic}]+(?:-+[\d\p{Latin}\p{Greek}\p{Cyrillic}]+)*`)
	// spacing is what may part the groups of one code.
	spacing = regexp.MustCompile(`^[\s>_·・—-]+$`)

	afterCommand = regexp.MustCompile(`(?i)backtrack\S* (?:join|watch)\W+$`)
	dashedGroups = regexp.MustCompile(`[\pL\d]{4}[—-]+[\pL\d]{4}`)
	mixedGroup   = regexp.MustCompile(`\pL\d|\d\pL`)
	scrambled    = regexp.MustCompile(`\pL\W*\d[\d\W]*\pL|\d\W*\pL[\pL\W]*\d`)
	letter       = regexp.MustCompile(`\pL`)
	neverPrinted = regexp.MustCompile(`(?i)[ILOU]|[^\PL[:alpha:]]`)
	symbolGroup  = regexp.MustCompile(`[\pL\d]+`)
)

// A spot is a stretch of text that has the size of a code.
type spot struct {
	text       string
	start, end int
	// announced says that it follows our own command.
	announced bool
	// claim decides between spots that share words.
	claim int
}

// spots returns the stretches of text that may be codes, in order. Of those that
// share a word, only the likeliest are left.
func spots(text string) []spot {
	var all []spot
	words := word.FindAllStringIndex(text, -1)
	for first := range words {
		for _, last := range codeEnds(text, words[first:]) {
			start, end := words[first][0], words[first+last][1]
			s := spot{text: text[start:end], start: start, end: end}
			s.announced = afterCommand.MatchString(text[max(0, start-commandBytes):start])
			s.claim = s.weigh()
			all = append(all, s)
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(s spot) bool { return slices.ContainsFunc(all, s.losesTo) })
}

// codeEnds returns the words at which a code that starts with the first could
// end. It may have spaces between its groups, or between all its characters.
func codeEnds(text string, words [][]int) (ends []int) {
	symbols := ""
	for i, w := range words {
		if i > 0 && !spacing.MatchString(text[words[i-1][1]:w[0]]) {
			break
		}
		symbols += normalize(text[w[0]:w[1]])
		_, length := measure(symbols)
		mistyped := i == 0 && length >= minMistyped && length <= maxMistyped
		fits := slices.Contains(codeLengths, length) && !endsInWord(text[words[0][0]:w[1]])
		if mistyped || fits {
			ends = append(ends, i)
		}
		spelledOut := len(symbols) == i+1
		betweenGroups := length%groupSymbols == 0
		if mayGoOn := spelledOut || betweenGroups; !mayGoOn || length >= slices.Max(codeLengths) {
			break
		}
	}
	return ends
}

// code reads s. An error says which of a message's words it is about.
func (s spot) code() (Invite, error) {
	code, err := parseAnyCode(s.text)
	if _, length := measure(normalize(s.text)); err != nil && !slices.Contains(codeLengths, length) {
		err = fmt.Errorf("%w: %q", err, s.text)
	}
	return code, err
}

func (s spot) dashed() bool { return dashedGroups.MatchString(s.text) }

func (s spot) inOurAlphabet() bool {
	return letter.MatchString(s.text) && !neverPrinted.MatchString(s.text)
}

func (s spot) looksLikeCode() bool {
	clues := count(s.dashed(), s.inOurAlphabet(), mixedGroup.MatchString(s.text), scrambled.MatchString(s.text))
	return s.announced || clues >= enoughClues
}

// losesTo reports whether rival has some of the same words, and a better claim to them.
func (s spot) losesTo(rival spot) bool {
	apart := rival.end <= s.start || s.end <= rival.start
	switch {
	case apart:
		return false
	case s.isMarked(rival), rival.isMarked(s):
		return rival.isMarked(s) // without its mark, a watch code would pass for a join code
	case rival.claim == s.claim:
		return rival.start == s.start && rival.end > s.end // an internet code starts with a short one
	}
	return rival.claim > s.claim
}

// isMarked reports whether s is other with the watch mark before it.
func (s spot) isMarked(other spot) bool {
	return s.end == other.end && normalize(s.text) == string(watchMark)+normalize(other.text)
}

// weigh takes each group by itself, so that a neighbouring word cannot borrow a code's looks.
func (s spot) weigh() int {
	groups := symbolGroup.FindAllString(s.text, -1)
	var mixed, inCapitals int
	for _, group := range groups {
		mixed += count(mixedGroup.MatchString(group))
		inCapitals += count(group == strings.ToUpper(group))
	}
	oneCase := inCapitals == 0 || inCapitals == len(groups)
	return mixed + count(s.announced, s.dashed(), s.inOurAlphabet(), oneCase)
}

// readsAsWords reports whether a whole text is a phrase such as "join my game",
// and not a code typed with spaces.
func readsAsWords(text string) bool {
	groups := symbolGroup.FindAllString(text, -1)
	uneven := slices.ContainsFunc(groups, func(group string) bool { return len(group) != 1 && len(group)%groupSymbols != 0 })
	return uneven && len(groups) > 1 && neverPrinted.MatchString(text) && !strings.ContainsAny(text, "0123456789")
}

func count(facts ...bool) (n int) {
	for _, holds := range facts {
		if holds {
			n++
		}
	}
	return n
}
