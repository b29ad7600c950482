package invite

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

// Link is what a link says beside its invite. A link is a page's address, with the invite
// in its fragment, which no server is sent. Any service that is not the usual one follows:
//
//	https://example.org/duel/#K7M4Q-X9P2T-8HW3C&mailbox=wss://example.org/v1&stun=example.org
type Link struct {
	// Page is the address up to the fragment.
	Page                 string
	Mailboxes, STUN, DHT []string
	// NoDHT is written as a dht with no value.
	NoDHT bool
}

// maxPage leaves a link short enough for a QR code that can be read from a screen.
const maxPage = 200

// CheckPage says why text cannot be a page's address.
func CheckPage(text string) error {
	u, err := url.Parse(text)
	whole := err == nil && !strings.Contains(text, "#") && linkPattern.FindString(text+"#.") == text+"#."
	if !whole || u.Hostname() == "" || u.User != nil || len(text) > maxPage {
		return fmt.Errorf("the page %q is no https:// address of up to %d characters, with no space or #, such as https://example.org/duel/", text, maxPage)
	}
	return nil
}

// URL returns the link to v, or nothing if it has no page.
func (v Invite) URL() string {
	if v.Link.Page == "" {
		return ""
	}
	text := v.Link.Page + "#" + v.String()
	add := func(name string, values ...string) {
		for _, value := range values {
			text += "&" + name + "=" + keepReadable.Replace(url.QueryEscape(value))
		}
	}
	add("mailbox", v.Link.Mailboxes...)
	add("stun", v.Link.STUN...)
	if v.Link.NoDHT {
		add("dht", "")
	} else {
		add("dht", v.Link.DHT...)
	}
	return text
}

var (
	keepReadable = strings.NewReplacer("%3A", ":", "%2F", "/")
	linkPattern  = regexp.MustCompile(`(?i)https?://[^\s\pC#<>"]+#[^\s\pC<>"]+`)
)

// ReadLink returns all that a link says but its invite, which it need not have.
func ReadLink(text string) Link {
	page, fragment, _ := strings.Cut(text, "#")
	_, options, _ := strings.Cut(fragment, "&")
	values, _ := url.ParseQuery(options) // which passes over what it cannot read
	link := Link{Page: page, Mailboxes: values["mailbox"], STUN: values["stun"], DHT: values["dht"]}
	if values.Has("dht") && values.Get("dht") == "" {
		link.DHT, link.NoDHT = nil, true
	}
	return link
}

// findLinks returns the invites of the links in folded text, and the text without them.
// A link's page may have words that look like codes, and its options too.
func findLinks(text string) (found []Invite, rest string) {
	const afterLink = ".,;:!?)*_~'|`"
	rest = linkPattern.ReplaceAllStringFunc(text, func(link string) string {
		link = strings.TrimRight(link, afterLink)
		_, fragment, _ := strings.Cut(link, "#")
		invitation, _, _ := strings.Cut(fragment, "&")
		to, err := parseFolded(invitation)
		if err != nil {
			return link // in which any typo is then found
		}
		to.Link = ReadLink(link)
		found = append(found, to)
		return ";"
	})
	return found, rest
}
