package invite

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// maxText bounds what is parsed, in characters: the longest invite, a chat
// message around it, and room to spare.
const maxText = 2048

// Parse finds the invite in whatever a person pasted: a code, an internet code,
// CODE@RELAY or a long invite, alone or among other words, and however a phone or a chat program has
// changed its characters.
//
// The text may name one game several times, as all that a host prints does. Parse
// then returns the form that says the most, and a join code before its watch code.
// It never guesses between two games.
func Parse(text string) (Invite, error) {
	text, err := foldPasted(text)
	if err != nil {
		return Invite{}, err
	}
	var found findings
	if rest, opens := found.openingCode(text); opens {
		text = rest
	}
	text = found.longInvites(text)
	found.codesAmongWords(text)

	switch {
	case found.fault != nil:
		return Invite{}, found.fault
	case len(found.invites) > 0:
		return oneGame(found.invites)
	}
	return Invite{}, cmp.Or(found.nearMiss, noCodeIn(text))
}

func foldPasted(text string) (string, error) {
	if utf8.RuneCountInString(text) > maxText {
		return "", typo("an invite is never longer than %d characters; paste only the part that holds it", maxText)
	}
	return fold(text), nil
}

// findings are what one text holds.
type findings struct {
	invites []Invite
	// fault is an invite that is there but broken. No other may stand in for it.
	fault error
	// nearMiss is what to say if there is no invite.
	nearMiss error
}

// openingCode takes a code that is all of the text, or all before an @. With no
// words to be told from, it may be spaced and spelled in any way.
func (f *findings) openingCode(text string) (rest string, opens bool) {
	head, _, _ := strings.Cut(text, "@")
	code, err := parseAnyCode(head)
	if err != nil || readsAsWords(head) || endsInWord(head) {
		return text, false
	}
	return f.add(code, text[len(strings.TrimRight(head, " ")):], false), true
}

// add takes a code with the relay that follows it, and returns the text after both.
func (f *findings) add(to Invite, after string, inMessage bool) (rest string) {
	if found := portAlone.FindStringSubmatch(after); found != nil {
		_, port, err := SplitServer("localhost"+found[1], 0)
		if err != nil {
			f.fault = cmp.Or(f.fault, typo("the port after the @ is not a number from 1 to 65535"))
		}
		f.invites = append(f.invites, Invite{Code: to.Code, Port: port})
		return after[len(found[0]):]
	}
	relay, rest, err := relayAfter(after, inMessage)
	if relay != "" {
		to = Invite{Code: to.Code, Relay: relay}
	}
	f.invites, f.fault = append(f.invites, to), cmp.Or(f.fault, err)
	return rest
}

// longInvites returns the text without them, or any reply codes, whose groups would look like codes.
func (f *findings) longInvites(text string) (rest string) {
	invites, rest := unpack[longInvite](text, inviteMark)
	for _, long := range invites {
		f.invites = append(f.invites, Invite(long))
	}
	replies, rest := unpack[replyText](rest, replyMark)
	if len(replies) > 0 || opensPacked(rest, replyMark) {
		f.nearMiss = typo("this is a reply code, which the host enters; to join, use the host's invite")
	}
	if len(invites) == 0 && opensPacked(rest, inviteMark) {
		f.fault = cmp.Or(f.fault, typo("this invite is cut short or altered; ask your friend to send it again"))
	}
	return rest
}

func (f *findings) codesAmongWords(text string) {
	var mistyped, mistypedAsPrinted, doubt error
	foundAsPrinted, read := len(f.invites) > 0, 0
	for _, s := range spots(text) {
		code, err := s.code()
		switch {
		case s.start < read: // a part of a relay's name
			continue
		case s.looksLikeCode() && err == nil:
			rest := f.add(code, text[s.end:], normalize(text[:s.start]) != "")
			if hadRelay := rest != text[s.end:]; hadRelay {
				read = len(text) - len(rest)
			}
			if s.dashed() && !code.Code.watch {
				foundAsPrinted = true
			}
		case s.looksLikeCode() && s.dashed():
			mistypedAsPrinted = cmp.Or(mistypedAsPrinted, err)
		case s.looksLikeCode():
			mistyped = cmp.Or(mistyped, err)
		case err == nil:
			doubt = unclear("%q could be a code, but reads as ordinary words; if it is the code, give it alone", s.text)
		}
	}
	// Neither a nickname that passes the check nor a watch code may hide a typo in the real code.
	if len(f.invites) > 0 && !foundAsPrinted {
		f.fault = cmp.Or(f.fault, mistypedAsPrinted)
	}
	f.nearMiss = cmp.Or(f.nearMiss, mistypedAsPrinted, mistyped, doubt)
}

// noCodeIn words the error for a text in which nothing looks like a code.
func noCodeIn(text string) error {
	head, _, _ := strings.Cut(text, "@")
	if _, err := parseAnyCode(head); err != nil && len(strings.Fields(head)) <= 2 {
		return err
	}
	return unclear("there is no code in this text; a code has %d characters, like %s", codeSymbols, exampleCode)
}

// oneGame returns the fullest of some invites, provided that they agree.
func oneGame(invites []Invite) (Invite, error) {
	slices.SortStableFunc(invites, func(a, b Invite) int {
		return cmp.Or(
			cmp.Compare(count(a.Code.watch), count(b.Code.watch)),
			cmp.Compare(count(b.Extra.given), count(a.Extra.given)),
			cmp.Compare(len(b.Addrs), len(a.Addrs)),
			cmp.Compare(len(b.Relay), len(a.Relay)),
			cmp.Compare(b.Port, a.Port),
		)
	})
	best := invites[0]
	watch := sync.OnceValue(func() Code { return best.Code.Keys().Watch }) // it takes a while
	for _, other := range invites[1:] {
		watchesBest := other.Code.watch && !best.Code.watch && other.Code == watch()
		switch {
		case other.Code != best.Code && !watchesBest:
			return Invite{}, unclear("there are two different codes here, %s and %s; give only one", best.Code, other.Code)
		case other.Code == best.Code && !best.covers(other):
			return Invite{}, unclear("there are two different invites to %s here, %s and %s; give only one", best.Code, best, other)
		}
	}
	return best, nil
}

// covers reports whether v says all that other does about where the room is.
func (v Invite) covers(other Invite) bool {
	if other.Extra.given {
		return v.Extra == other.Extra
	}
	if other.Relay == "" {
		return len(other.Addrs) == 0 || v.Extra.given || slices.Equal(v.Addrs, other.Addrs)
	}
	// The link that a mail program makes of CODE@RELAY:PORT leaves the port out.
	return strings.HasPrefix(strings.ToLower(v.Relay)+":", strings.ToLower(other.Relay)+":")
}
