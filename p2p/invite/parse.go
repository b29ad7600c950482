package invite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// maxText bounds what is parsed, in characters: the longest invite, a chat
// message around it, and room to spare.
const maxText = 2048

// Parse finds the invite in whatever a person pasted: a code, an internet code,
// CODE@RELAY, a long invite or a link, alone or among other words, and however a phone or a chat program has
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
	links, text := findLinks(text)
	return parseFolded(text, links...)
}

// parseFolded is Parse for text that has no link left in it.
func parseFolded(text string, links ...Invite) (Invite, error) {
	// The groups of a long invite or a reply would look like codes, so those are taken out first.
	long, text := unpack[longInvite](text, inviteMark)
	replies, text := unpack[replyText](text, replyMark)
	if len(long) == 0 && opensPacked(text, inviteMark) {
		return Invite{}, typo("this invite is cut short or altered; ask your friend to send it again")
	}
	invites, err := findCodes(text)
	if len(invites) > 0 && err != nil {
		return Invite{}, err
	}
	invites = append(invites, links...)
	for _, to := range long {
		invites = append(invites, Invite(to))
	}
	switch {
	case len(invites) > 0:
		return oneGame(invites)
	case len(replies) > 0 || opensPacked(text, replyMark):
		return Invite{}, typo("this is a reply code, which the host enters; to join, use the host's invite")
	}
	return Invite{}, err
}

func foldPasted(text string) (string, error) {
	if utf8.RuneCountInString(text) > maxText {
		return "", typo("an invite is never longer than %d characters; paste only the part that holds it", maxText)
	}
	return fold(text), nil
}

// oneGame returns the fullest of some invites, provided that they agree.
func oneGame(invites []Invite) (Invite, error) {
	best := slices.MaxFunc(invites, func(a, b Invite) int {
		return cmp.Or(
			cmp.Compare(count(!a.Code.watch), count(!b.Code.watch)),
			cmp.Compare(count(a.Extra.given), count(b.Extra.given)),
			cmp.Compare(len(a.String()), len(b.String())),
			cmp.Compare(len(a.URL()), len(b.URL())),
		)
	})
	watch := sync.OnceValue(best.Code.Watch) // it takes a while
	for _, other := range invites {
		watchesBest := other.Code.watch && !best.Code.watch && other.Code == watch()
		switch {
		case other.Code != best.Code && !watchesBest:
			return Invite{}, fmt.Errorf("there are two different codes here, %s and %s; give only one", best.Code, other.Code)
		case other.Code == best.Code && !best.covers(other):
			return Invite{}, fmt.Errorf("there are two different invites to %s here, %s and %s; give only one", best.Code, best, other)
		}
	}
	return best, nil
}

// covers reports whether v says all that other does about where the room is.
func (v Invite) covers(other Invite) bool {
	switch {
	case other.Extra.given:
		return v.Extra == other.Extra
	case v.Extra.given && other.Link.Page != "": // one host prints both, if it serves the page on its LAN
		return true
	case other.Relay != "":
		// The link that a mail program makes of CODE@RELAY:PORT leaves the port out.
		return strings.HasPrefix(strings.ToLower(v.Relay)+":", strings.ToLower(other.Relay)+":")
	}
	return len(other.Addrs) == 0 || v.Extra.given || slices.Equal(v.Addrs, other.Addrs)
}

func count(facts ...bool) (n int) {
	for _, holds := range facts {
		if holds {
			n++
		}
	}
	return n
}
