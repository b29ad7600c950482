package invite

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// A code's check passes one in 32 of all runs of ten letters, so it cannot tell a
// code from other words. That is done by looks, and the check then catches typos.

const (
	// letters takes in the alphabets that look like ours, so that a stray letter of theirs is named.
	letters = `[\d\p{Latin}\p{Greek}\p{Cyrillic}]`
	// A word of this many characters may be a code, with some lost or added.
	minMistyped, maxMistyped = codeSymbols - 2, 2 * codeSymbols
	// enoughClues tell a code from ordinary words. Any one of them is common.
	enoughClues = 2
)

var (
	word = regexp.MustCompile(letters + `+(?:-+` + letters + `+)*`)
	// spacedGroups is a code as it is printed, but with spaces for its dashes.
	spacedGroups = regexp.MustCompile(`(?:^|[^\w-])(?:W )?[` + alphabet + `]{5}(?: [` + alphabet + `]{5}){1,2}(?:$|[^\w-])`)
	innerSpace   = regexp.MustCompile(`\b \b`)

	dashed       = regexp.MustCompile(`[\pL\d]{4}-+[\pL\d]{4}`)
	mixed        = regexp.MustCompile(`\pL\d|\d\pL`)
	letter       = regexp.MustCompile(`\pL`)
	neverPrinted = regexp.MustCompile(`(?i)[ILOU]|[^\PL[:alpha:]]`)
)

func looksLikeCode(word string) bool {
	inOurAlphabet := letter.MatchString(word) && !neverPrinted.MatchString(word)
	return count(dashed.MatchString(word), mixed.MatchString(word), inOurAlphabet) >= enoughClues
}

// findCodes returns the codes in folded text, each with any relay. With no code, the
// error says why. With some, it is a fault that none of them may hide.
func findCodes(text string) ([]Invite, error) {
	// With no words to be told from, a code may be spaced and spelled in any way.
	head, _, _ := strings.Cut(text, "@")
	if head = strings.TrimRight(head, " "); standsAlone(head) {
		to, err := parseAnyCode(head)
		if err != nil {
			return nil, err
		}
		rest, err := to.readServer(text[len(head):])
		others, _ := codesAmongWords(rest)
		return append([]Invite{to}, others...), err
	}
	return codesAmongWords(spacedGroups.ReplaceAllStringFunc(text, joinGroups))
}

// standsAlone reports whether all of text is meant as one code, right or wrong.
func standsAlone(text string) bool {
	words := word.FindAllString(text, -1)
	_, length := measure(normalize(text))
	exact := length == codeSymbols || length == internetSymbols
	switch long := slices.IndexFunc(words, hasSizeOfCode); {
	case len(words) <= 1:
		return normalize(text) == normalize(strings.Join(words, "")) // so there are no words in another script
	case long >= 0:
		isOrdinary := func(word string) bool { return len(word) > 1 && !hasDigit(word) }
		return exact && !slices.ContainsFunc(slices.Delete(words, long, long+1), isOrdinary)
	case !exact:
		return length <= internetSymbols+1 && !slices.ContainsFunc(words, func(word string) bool { return !hasDigit(word) })
	}
	uneven := slices.ContainsFunc(words, func(word string) bool { return len(word) != 1 && len(word) != groupSymbols })
	phrase := uneven && !hasDigit(text) && neverPrinted.MatchString(text) // such as "join my game"
	return !phrase
}

func hasSizeOfCode(word string) bool {
	length := utf8.RuneCountInString(normalize(word))
	return length >= minMistyped && length <= maxMistyped
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

func joinGroups(groups string) string {
	if !mixed.MatchString(groups) {
		return groups // words in capitals, for all we know
	}
	return innerSpace.ReplaceAllString(groups, "-")
}

// codesAmongWords is findCodes for a sentence, in which each code is one word.
func codesAmongWords(text string) (found []Invite, _ error) {
	var mistypedAsPrinted, doubt error
	foundAsPrinted := false
	for at := word.FindStringIndex(text); at != nil; at = word.FindStringIndex(text) {
		candidate := text[at[0]:at[1]]
		text = text[at[1]:]
		if !hasSizeOfCode(candidate) {
			continue
		}
		switch to, err := parseAnyCode(candidate); {
		case looksLikeCode(candidate) && err == nil:
			if text, err = to.readServer(text); err != nil {
				return append(found, to), err
			}
			found = append(found, to)
			foundAsPrinted = foundAsPrinted || dashed.MatchString(candidate) && !to.Code.watch
		case looksLikeCode(candidate) && dashed.MatchString(candidate):
			mistypedAsPrinted = cmp.Or(mistypedAsPrinted, naming(candidate, err))
		case looksLikeCode(candidate):
			doubt = naming(candidate, err)
		case err == nil:
			doubt = cmp.Or(doubt, fmt.Errorf("%q could be a code, but reads as ordinary words; if it is the code, give it alone", candidate))
		}
	}
	switch {
	case foundAsPrinted:
		return found, nil
	case len(found) > 0: // neither a nickname that passes the check nor a watch code may hide a typo
		return found, mistypedAsPrinted
	}
	return nil, cmp.Or(mistypedAsPrinted, doubt, fmt.Errorf("there is no code in this text; a code is like %s; if it is spaced otherwise, give it alone", exampleCode))
}

// naming has err say which of a message's words it is about.
func naming(word string, err error) error {
	if strings.Contains(err.Error(), word) {
		return err
	}
	return fmt.Errorf("%w: %q", err, word)
}
