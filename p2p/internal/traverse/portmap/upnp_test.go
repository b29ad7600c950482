package portmap

import (
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"
)

// description is a DSL router's: an idle IP connection, and a PPP one that is up.
const description = `<?xml version="1.0" encoding="ISO-8859-1"?>
<root xmlns="urn:schemas-upnp-org:device-1-0"><device><deviceList><device><serviceList>
<service><serviceType>urn:schemas-upnp-org:service:WANIPConnection:1</serviceType><controlURL>/idle</controlURL></service>
<service><serviceType>urn:schemas-upnp-org:service:WANPPPConnection:1</serviceType><controlURL>/up</controlURL></service>
</serviceList></device></deviceList></device></root>`

// forward is the arguments of a request about a mapping.
type forward struct {
	NewExternalPort, NewInternalPort uint16
	NewProtocol, NewInternalClient   string
	NewLeaseDuration                 int
}

// upnpRouter is an Internet Gateway Device.
type upnpRouter struct {
	// padding goes before the description, and host replaces its own in the search answer.
	padding, host string
	// refuse, if set, returns the error code for a request for a port, or 0.
	refuse func(forward) refusal
	// lose is how many searches go unanswered.
	lose int
	// answersTo is the one search target that it knows, if not the gateway device.
	answersTo string
	// wpsFirst has it announce a device with no connection, the first time.
	wpsFirst bool
	// slow is how long it takes over each request, and mute has it grant a port without a reply.
	slow time.Duration
	mute bool

	mu    sync.Mutex
	table map[uint16]forward
	asked int
}

func (u *upnpRouter) start(t *testing.T) router {
	t.Helper()
	u.table = map[uint16]forward{}
	web := httptest.NewServer(u)
	t.Cleanup(web.Close)
	location := web.URL
	if u.host != "" {
		location = strings.Replace(location, loopback.String(), u.host, 1)
	}
	addr, err := serveUDP(t, netip.AddrPortFrom(loopback, 0), func(request []byte) []byte {
		if !bytes.Contains(request, []byte(cmp.Or(u.answersTo, "InternetGatewayDevice"))) {
			return nil
		}
		if u.lose--; u.lose >= 0 {
			return nil
		}
		if u.wpsFirst {
			u.wpsFirst = false
			return []byte("HTTP/1.1 200 OK\r\nLOCATION: " + location + "/wps\r\n\r\n")
		}
		return []byte("HTTP/1.1 200 OK\r\nLOCATION: " + location + "/description\r\n\r\n")
	})
	if err != nil {
		t.Fatal(err)
	}
	return loopbackRouter(loopback, addr)
}

func (u *upnpRouter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	reply := u.padding + description
	time.Sleep(u.slow)
	if r.URL.Path == "/wps" {
		reply = `<root xmlns="urn:schemas-upnp-org:device-1-0"><device/></root>`
	} else if r.URL.Path != "/description" {
		body, code := u.perform(r)
		if code != 0 {
			w.WriteHeader(http.StatusInternalServerError)
			body = fmt.Sprintf("<s:Fault><faultstring>router's own words</faultstring><detail><UPnPError><errorCode>%d</errorCode></UPnPError></detail></s:Fault>", int(code))
		}
		reply = `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body>` + body + "</s:Body></s:Envelope>"
	}
	_, _ = io.WriteString(w, reply) // the client may have read its fill
}

func (u *upnpRouter) perform(r *http.Request) (string, refusal) {
	const invalidAction = 401
	var request struct {
		Body struct {
			Action struct {
				XMLName xml.Name
				forward
			} `xml:",any"`
		}
	}
	if xml.NewDecoder(r.Body).Decode(&request) != nil {
		return "", invalidArgs
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	switch action := request.Body.Action; r.URL.Path + " " + action.XMLName.Local {
	case "/idle GetExternalIPAddress":
		return "<r><NewExternalIPAddress>0.0.0.0</NewExternalIPAddress></r>", 0
	case "/up GetExternalIPAddress":
		return "<r><NewExternalIPAddress>" + outerIP.String() + "</NewExternalIPAddress></r>", 0
	case "/up AddPortMapping":
		if u.asked++; u.refuse != nil && u.refuse(action.forward) != 0 {
			return "", u.refuse(action.forward)
		}
		u.table[action.NewExternalPort] = action.forward
		if u.mute {
			panic(http.ErrAbortHandler)
		}
	case "/up DeletePortMapping":
		delete(u.table, action.NewExternalPort)
	default:
		return "", invalidAction
	}
	return "<r/>", 0
}

func (u *upnpRouter) state() (table []forward, asked int) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, f := range u.table {
		table = append(table, f)
	}
	return table, u.asked
}

func refuseIf(code refusal, when func(forward) bool) func(forward) refusal {
	return func(f forward) refusal {
		if when(f) {
			return code
		}
		return 0
	}
}

func TestUPnPMapsAndReleasesAPort(t *testing.T) {
	for name, c := range map[string]struct {
		fake      *upnpRouter
		otherPort bool
		seconds   int
	}{
		"plainly":                     {&upnpRouter{}, false, 600},
		"after a lost search":         {&upnpRouter{lose: 1}, false, 600},
		"whatever host it points to":  {&upnpRouter{host: "127.0.0.2"}, false, 600},
		"behind a WPS device":         {&upnpRouter{wpsFirst: true}, false, 600},
		"found only as a service":     {&upnpRouter{answersTo: "WANPPPConnection"}, false, 600},
		"that calls a lease invalid":  {&upnpRouter{refuse: refuseIf(invalidArgs, func(f forward) bool { return f.NewLeaseDuration != 0 })}, false, 0},
		"with its own port taken":     {&upnpRouter{refuse: refuseIf(portTaken, func(f forward) bool { return f.NewExternalPort == gamePort })}, true, 600},
		"with permanent leases alone": {&upnpRouter{refuse: refuseIf(onlyPermanent, func(f forward) bool { return f.NewLeaseDuration != 0 })}, false, 0},
	} {
		t.Run(name, func(t *testing.T) {
			s := mustFind(t, c.fake.start(t).findUPnP)
			got, err := s.add(gamePort)
			if err != nil || got.public.Addr() != outerIP || (got.public.Port() != gamePort) != c.otherPort {
				t.Fatalf("got %v, %v", got, err)
			}
			want := forward{got.public.Port(), gamePort, "UDP", loopback.String(), c.seconds}
			if table, _ := c.fake.state(); len(table) != 1 || table[0] != want {
				t.Errorf("the router holds %v, want %v", table, want)
			}
			err = s.remove(got.public.Port())
			if table, _ := c.fake.state(); err != nil || len(table) != 0 {
				t.Errorf("after the release (%v) the router holds %v", err, table)
			}
		})
	}
}

func TestAUPnPRefusalIsReportedByItsNumberAfterBoundedTries(t *testing.T) {
	const notAuthorized = 606
	for code, tries := range map[refusal]int{notAuthorized: 1, portTaken: maxTries, onlyPermanent: maxTries} {
		fake := &upnpRouter{refuse: func(forward) refusal { return code }}
		_, err := mustFind(t, fake.start(t).findUPnP).add(gamePort)
		if _, asked := fake.state(); !errors.Is(err, code) || strings.Contains(err.Error(), "own words") || asked != tries {
			t.Errorf("got %v after %d tries; want %v after %d", err, asked, code, tries)
		}
	}
}

func TestAnOversizedDescriptionIsNotRead(t *testing.T) {
	fake := &upnpRouter{padding: strings.Repeat(" ", maxReply)}
	if s := fake.start(t).findUPnP(t.Context()); s != nil {
		t.Errorf("found %v", s)
	}
}

func TestOnlyTheRouterMayAnswerASearch(t *testing.T) {
	r := (&upnpRouter{}).start(t)
	r.ip = netip.MustParseAddr("127.0.0.2")
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if location := r.search(ctx); location != nil {
		t.Errorf("took %v from another machine", location)
	}
}

func FuzzRouterText(f *testing.F) {
	f.Add([]byte(description))
	f.Add([]byte("<root><URLBase>::</URLBase></root>"))
	f.Add([]byte("HTTP/1.1 200 OK\r\nLOCATION: http://192.168.1.1:5000/root.xml\r\n\r\n"))
	f.Add([]byte("HTTP/1.1 200 OK\r\nLOCATION: ftp://192.168.1.1/root.xml\r\n\r\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if location := parseAnswer(data); location != nil && location.Scheme != "http" {
			t.Errorf("accepted %v", location)
		}
		if root, err := parseDescription(bytes.NewReader(data), &url.URL{Scheme: "http", Host: "192.168.1.1"}); (root == nil) == (err == nil) {
			t.Errorf("got %v and %v", root, err)
		}
	})
}

func TestASlowRoutersLateMappingIsUsedAndGivenBack(t *testing.T) {
	t.Parallel()
	fake := &upnpRouter{slow: pmpPatience + 100*time.Millisecond}
	k := keeperOf(fake.start(t).findUPnP)
	for k.Status() == nil {
		time.Sleep(10 * time.Millisecond)
	}
	status := *k.Status()
	k.Close()
	if table, _ := fake.state(); status.Err != nil || len(table) != 0 {
		t.Errorf("the status was %+v, and the router still holds %v", status, table)
	}
}

func TestAPortThatWasGrantedWithoutAReplyIsGivenBack(t *testing.T) {
	fake := &upnpRouter{mute: true}
	_, err := mustFind(t, fake.start(t).findUPnP).add(gamePort)
	if table, asked := fake.state(); err == nil || asked == 0 || len(table) != 0 {
		t.Errorf("after %v the router holds %v", err, table)
	}
}
