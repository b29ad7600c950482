package diagnosis

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/backtrack-game/backtrack/p2p/plain"
)

// Finding is a cause and its remedies. The zero value finds nothing wrong.
type Finding struct {
	Reason string
	// Message is one line: the cause, a semicolon, and the remedies.
	Message string
}

// Of returns the first cause that fits. Every step but Waiting has one that always does.
func Of(e Evidence) Finding {
	for _, c := range causes {
		if slices.Contains(c.at, e.Step) && c.when(e) {
			return Finding{cmp.Or(c.reason, stepReasons[e.Step]), e.fillIn(c.words) + "; " + c.advice(e)}
		}
	}
	return Finding{}
}

// Refusal tells what a mailbox server said in turning us away, though another service may do.
func Refusal(text string) string {
	return "the mailbox server says " + plain.Quote(text) + ", so it is no longer used"
}

func (c cause) advice(e Evidence) string {
	var remedies []string
	for _, remedy := range c.remedies {
		if !remedy.ruledOut(e) {
			remedies = append(remedies, string(remedy.fitted(e)))
		}
	}
	switch last := len(remedies) - 1; last {
	case -1:
		return string(ChangeMyNetwork)
	case 0:
		return remedies[0]
	default:
		return strings.Join(remedies[:last], ", ") + ", or " + remedies[last]
	}
}

func (e Evidence) fillIn(text string) string {
	why := cmp.Or(e.Services.Unreached, e.Relay.Web.Unreached)
	if why != "" {
		why = " (" + why + ")"
	}
	return strings.NewReplacer(
		"{code}", e.Code, "{server}", e.Server, "{port}", strconv.Itoa(int(e.Port)),
		"{refusal}", plain.Quote(e.Services.Refusal), "{unreached}", why,
	).Replace(text)
}

// Offered returns the remedies that a message holds, for a test to apply.
func Offered(message string) (offered []Remedy) {
	advice := message[strings.LastIndex(message, "; ")+len("; "):]
	for remedy := range strings.SplitSeq(advice, ", ") {
		offered = append(offered, Remedy(strings.TrimPrefix(remedy, "or ")))
	}
	return offered
}
