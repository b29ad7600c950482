package invite

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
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
	// kanaDash is a long vowel in a Japanese name, which fold took for a dash.
	kanaDash = regexp.MustCompile(`([\p{Hiragana}\p{Katakana}])-`)
)

// asciiName returns a folded name as DNS knows it, or as it is if IDNA refuses it.
func asciiName(name string) string {
	if len(name) == utf8.RuneCountInString(name) {
		return name
	}
	if ascii, err := lookup.ToASCII(kanaDash.ReplaceAllString(name, "${1}ー")); err == nil {
		return ascii
	}
	return name
}

const (
	labelPattern = `[\pL\pN_][\pL\pN\pM_-]*`
	ipv6Pattern  = `\[[^\]\s]*\]|[[:xdigit:]]*:[[:xdigit:]]*:[\w:.%]*`
	hostPattern  = ipv6Pattern + `|` + labelPattern + `(?:\.` + labelPattern + `)*`
)

var (
	// atServer is an @, which quotes or formatting may part from its code and its relay, then a host and a port.
	atServer = regexp.MustCompile(`^[^\pL\pN@\n]*@[^\pL\pN\[:]*(?:https?://)?(` + hostPattern + `)?(?:[>)]?(:[[:alnum:]]+|: \d{4,5}\b))?`)
	// runOn is a whole name, then words that need no space before them.
	runOn = regexp.MustCompile(`^([\w-]+(?:\.[\w-]+)+)\.?[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}].*`)
	// mention is how a chat names a person, such as @ann or @ann.lee.
	mention = regexp.MustCompile(` @[\pL\d_]+(\.\pL+)?$`)
)

// readServer takes any @RELAY or @:PORT from the text that follows v's code, and returns the rest.
func (v *Invite) readServer(text string) (rest string, err error) {
	found := atServer.FindStringSubmatch(text)
	if found == nil {
		return text, nil
	}
	host, port := strings.TrimRight(runOn.ReplaceAllString(found[1], "$1"), "_-"), strings.ReplaceAll(found[2], " ", "")
	rest = text[len(found[0]):]
	switch isMention := mention.MatchString(found[0]); {
	case isMention && !strings.Contains(host, "."):
		return text, nil
	case isMention:
		return rest, fmt.Errorf("the relay may be %q, or that may be someone in a chat; give CODE, or CODE@RELAY with no space", host)
	case host+port == "":
		return rest, typo("the relay's name is missing after the @")
	}
	_, number, err := SplitServer(cmp.Or(host, "localhost")+port, DefaultPort)
	switch {
	case err != nil:
		return rest, typo("%v", err)
	case host == "":
		*v = Invite{Code: v.Code, Port: number}
	default:
		*v = Invite{Code: v.Code, Relay: asciiName(host) + port}
	}
	return rest, nil
}
