package invite

import (
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

// SplitServer reads HOST or HOST:PORT, where HOST is a name, an IPv4 address
// or an IPv6 address, in brackets if a port follows. It is as forgiving as
// [Parse] of what an input method did, and returns a name in ASCII.
func SplitServer(text string, defaultPort uint16) (host string, port uint16, err error) {
	folded := strings.TrimSpace(fold(text))
	host, portText, err := net.SplitHostPort(folded)
	if err != nil {
		host, portText = strings.TrimSuffix(strings.TrimPrefix(folded, "["), "]"), strconv.Itoa(int(defaultPort))
	}
	n, err := strconv.ParseUint(portText, 10, 16)
	if err != nil || n == 0 {
		return "", 0, fmt.Errorf("the port of %q is not a number from 1 to 65535", text)
	}
	host = asciiName(host)
	ip, err := netip.ParseAddr(host)
	if isIP := err == nil && ip.Zone() == ""; !isIP && !validName.MatchString(host) {
		return "", 0, fmt.Errorf("%q is not HOST or HOST:PORT", text)
	}
	return host, uint16(n), nil
}

var (
	validName = regexp.MustCompile(`^[\w.-]{1,253}$`)
	// lookup is IDNA as browsers apply it, with underscores allowed.
	lookup = idna.New(idna.MapForLookup(), idna.BidiRule(), idna.StrictDomainName(false), idna.CheckHyphens(false))
	// hyphens puts back what a phone made a long dash of.
	hyphens = strings.NewReplacer("xn"+longDash, "xn--", longDash, "-")
	// kanaDash is a long vowel in a Japanese name, which fold took for a dash.
	kanaDash = regexp.MustCompile(`([\p{Hiragana}\p{Katakana}])-`)
)

// asciiName returns a folded name as DNS knows it, or as it is if IDNA refuses it.
func asciiName(name string) string {
	name = hyphens.Replace(name)
	if len(name) == utf8.RuneCountInString(name) {
		return name
	}
	if ascii, err := lookup.ToASCII(kanaDash.ReplaceAllString(name, "${1}ー")); err == nil {
		return ascii
	}
	return name
}

const (
	labelPattern = `[\pL\pN_][\pL\pN\pM_—-]*`
	namePattern  = labelPattern + `(?:\.` + labelPattern + `)*`
	ipv6Pattern  = `\[[^\]\s]*\]|[[:xdigit:]]*:[[:xdigit:]]*:[\w:.%]*`
)

var (
	// atSign may be parted from its code and its relay by spaces, quotes or formatting.
	atSign = regexp.MustCompile(`^([^\pL\pN@\n]*)@[^\pL\pN\[:]*(?:https?://)?`)
	// portAlone is the end of CODE@:PORT.
	portAlone = regexp.MustCompile(`^@(:\d+)`)
	// hostAtStart is the most that could be a host. Other words may have run into its end.
	hostAtStart = regexp.MustCompile(`^(?:` + ipv6Pattern + `|` + namePattern + `)`)
	// personsName is a chat's name with a dot in it, such as ann.lee.
	personsName = regexp.MustCompile(`^\pL+\.\pL+$`)
	// runOn is a whole name, then words that need no space before them.
	runOn = regexp.MustCompile(`^([\w—-]+(?:\.[\w—-]+)+)\.?[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]`)
	// portAtStart may follow the end of a link, or the space that a phone puts after a colon.
	portAtStart = regexp.MustCompile(`^[>)]?:(\d[[:alnum:]]*|[[:alnum:]]{2,}| \d{4,5}\b)`)
	// Words that follow a space, or a dot and a space.
	wordAtStart, sentenceAtStart = regexp.MustCompile(`^ +[\pL\pN]`), regexp.MustCompile(`^\. +\p{Ll}`)
)

// relayAfter reads the relay from the text that follows a code, and returns what
// is left of that text. If the code is not the first thing in its text, it is
// inMessage, and more words are to be expected.
func relayAfter(text string, inMessage bool) (relay, rest string, err error) {
	at := atSign.FindStringSubmatch(text)
	if at == nil {
		return "", text, nil
	}
	host, port, rest := cutServer(text[len(at[0]):])
	oneWord := port == "" && !strings.ContainsAny(host, ".:") && !strings.EqualFold(host, "localhost")
	amongWords := inMessage || normalize(rest) != ""
	detached := strings.Contains(at[1], " ")
	if detached && oneWord && amongWords {
		return "", text, nil // @ann is someone in a chat
	}
	likeMention := strings.HasSuffix(at[0], " @") && port == "" && personsName.MatchString(host)
	if likeMention && amongWords {
		return "", rest, unclear("the relay may be %q, or that may be someone in a chat; give only CODE or CODE@RELAY", host)
	}

	next, _ := utf8.DecodeRuneInString(rest)
	brokenByControl := unicode.IsControl(next) && !unicode.IsSpace(next)
	brokenBySpace := !inMessage && wordAtStart.MatchString(rest)
	mayGoOn := brokenBySpace || sentenceAtStart.MatchString(rest)
	switch {
	case host == "":
		return "", rest, typo("the relay's name is missing after the @")
	case brokenByControl:
		return "", rest, typo("the relay's name is broken by %q after %q", next, host)
	case oneWord && mayGoOn:
		return "", rest, unclear("the relay may be %q, or a longer name with a space in it; give only CODE@RELAY", host)
	}
	relay = asciiName(host) + port
	if _, _, err := SplitServer(relay, DefaultPort); err != nil {
		return "", rest, typo("%v", err)
	}
	return relay, rest, nil
}

// cutServer takes a host and any :PORT from the start of text.
func cutServer(text string) (host, port, rest string) {
	host = hostAtStart.FindString(text)
	if name := runOn.FindStringSubmatch(host); name != nil {
		host = name[1]
	}
	// No top-level domain has a long dash, so there it is punctuation.
	if lastDot := strings.LastIndex(host, "."); lastDot >= 0 {
		domain, _, _ := strings.Cut(host[lastDot:], longDash)
		host = host[:lastDot] + domain
	}
	host = strings.TrimRight(host, "._-"+longDash)
	rest = text[len(host):]
	if found := portAtStart.FindStringSubmatch(rest); found != nil {
		port, rest = ":"+strings.TrimSpace(found[1]), rest[len(found[0]):]
	}
	return host, port, rest
}
