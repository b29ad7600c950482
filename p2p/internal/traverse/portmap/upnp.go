package portmap

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"github.com/huin/goupnp"
	"github.com/huin/goupnp/soap"
)

const (
	// maxReply is ten times the longest description that a router should need.
	maxReply = 128 << 10
	// maxConnections bounds the internet connections of one router that are asked after.
	maxConnections = 4
	// maxDevices bounds the devices of one router that are looked at, such as its WPS one.
	maxDevices = 4
	// maxTries bounds the requests for one mapping: a few ports, and a change of lease.
	maxTries = 4
	// dynamicPorts is the first of the ports that no service is assigned.
	dynamicPorts = 49152
)

// refusal is a router's UPnP error code.
type refusal int

const (
	// invalidArgs is how some routers say onlyPermanent.
	invalidArgs   refusal = 402
	portTaken     refusal = 718
	onlyPermanent refusal = 725
)

func (r refusal) Error() string { return fmt.Sprintf("the router refused, with UPnP error %d", int(r)) }

var errNoReply = errors.New("the router gave no UPnP reply that could be read")

// connectionKinds are the services that map ports. They share the actions used here.
var connectionKinds = []string{
	"urn:schemas-upnp-org:service:WANIPConnection:2",
	"urn:schemas-upnp-org:service:WANIPConnection:1",
	"urn:schemas-upnp-org:service:WANPPPConnection:1",
}

// upnpService is one internet connection of an Internet Gateway Device.
type upnpService struct {
	client *soap.SOAPClient
	kind   string
	socket netip.AddrPort
}

// findUPnP takes the first of the router's devices that has an internet connection.
func (r router) findUPnP(search context.Context) service {
	// A router that has answered may outlast the search's time, but not a Close.
	ctx, cancel := context.WithCancel(context.WithoutCancel(search))
	defer cancel()
	defer context.AfterFunc(search, func() {
		if !errors.Is(search.Err(), context.DeadlineExceeded) {
			cancel()
		}
	})()
	var tried []string
	for len(tried) < maxDevices {
		looking, stop := context.WithTimeout(search, findPatience)
		location := r.search(looking, tried...)
		if stop(); location == nil {
			break
		}
		if found := r.connectionAt(ctx, location); found != nil {
			return found
		}
		tried = append(tried, location.String())
	}
	return nil
}

// connectionAt prefers a connection that is up: a DSL router lists idle ones too.
func (r router) connectionAt(ctx context.Context, location *url.URL) (found service) {
	client := r.httpClient()
	root, err := describe(ctx, &client, location)
	if err != nil {
		return nil
	}
	asked := 0
	for _, kind := range connectionKinds {
		for _, connection := range root.Device.FindService(kind) {
			s := upnpService{client: connection.NewSOAPClient(), kind: kind, socket: r.socket}
			s.client.HTTPClient = client
			found = s
			_, err := s.outerIP(ctx)
			if asked++; err == nil || asked == maxConnections {
				return s
			}
		}
	}
	return found
}

// httpClient connects to the router whatever host a URL or a redirect names,
// uses no proxy, and reads a bounded reply.
func (r router) httpClient() http.Client {
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: r.socket.Addr().AsSlice()}}
	return http.Client{Timeout: callPatience, Transport: &http.Transport{
		DisableKeepAlives: true, DisableCompression: true,
		DialContext: func(ctx context.Context, _, addr string) (net.Conn, error) {
			_, port, err := net.SplitHostPort(addr)
			if err != nil {
				return nil, err
			}
			conn, err := dialer.DialContext(ctx, "tcp4", net.JoinHostPort(r.ip.String(), port))
			if err != nil {
				return nil, err
			}
			return boundedConn{conn, io.LimitReader(conn, maxReply)}, nil
		},
	}}
}

type boundedConn struct {
	net.Conn
	bounded io.Reader
}

func (c boundedConn) Read(p []byte) (int, error) { return c.bounded.Read(p) }

func describe(ctx context.Context, client *http.Client, location *url.URL) (*goupnp.RootDevice, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, location.String(), nil)
	if err != nil {
		return nil, err
	}
	reply, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	root, err := parseDescription(reply.Body, location)
	return root, errors.Join(err, reply.Body.Close())
}

func parseDescription(text io.Reader, location *url.URL) (*goupnp.RootDevice, error) {
	decoder := xml.NewDecoder(text)
	decoder.DefaultSpace = goupnp.DeviceXMLNamespace
	// All that is used is ASCII, whichever encoding the router declares.
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	root := &goupnp.RootDevice{}
	if err := decoder.Decode(root); err != nil {
		return nil, err
	}
	base, err := location.Parse(strings.TrimSpace(root.URLBaseStr))
	if err != nil {
		return nil, err
	}
	root.SetURLBase(base)
	return root, nil
}

// call keeps only the number of a refusal, since the rest is the router's own text.
func (s upnpService) call(ctx context.Context, action string, in, out any) error {
	err := s.client.PerformActionCtx(ctx, s.kind, action, in, out)
	if fault, ok := errors.AsType[*soap.SOAPFaultError](err); ok {
		return refusal(fault.Detail.UPnPError.Errorcode)
	}
	if err != nil {
		return errNoReply
	}
	return nil
}

func (s upnpService) outerIP(ctx context.Context) (netip.Addr, error) {
	var out struct{ NewExternalIPAddress string }
	if err := s.call(ctx, "GetExternalIPAddress", nil, &out); err != nil {
		return netip.Addr{}, err
	}
	ip, err := netip.ParseAddr(strings.TrimSpace(out.NewExternalIPAddress))
	if err != nil || !usable(ip) {
		return netip.Addr{}, errNoAddress
	}
	return ip, nil
}

func (upnpService) protocol() Protocol { return UPnP }

func (s upnpService) add(suggested uint16) (lease, error) {
	ip, err := s.outerIP(context.Background())
	if err != nil {
		return lease{}, err
	}
	port, seconds := suggested, int(lifetime.Seconds())
	for range maxTries {
		// Routers want the arguments in this order, and goupnp wants them as strings.
		err = s.call(context.Background(), "AddPortMapping", &struct {
			NewRemoteHost, NewExternalPort, NewProtocol, NewInternalPort, NewInternalClient string
			NewEnabled, NewPortMappingDescription, NewLeaseDuration                         string
		}{
			"", strconv.Itoa(int(port)), "UDP", strconv.Itoa(int(s.socket.Port())), s.socket.Addr().String(),
			"1", "Backtrack", strconv.Itoa(seconds),
		}, nil)
		switch {
		case err == nil:
			return lease{public: netip.AddrPortFrom(ip, port), life: lifetime}, nil
		case errors.Is(err, portTaken):
			port = dynamicPorts + rand.N[uint16](1<<16-dynamicPorts)
		case errors.Is(err, onlyPermanent), errors.Is(err, invalidArgs) && seconds != 0:
			seconds = 0
		case errors.Is(err, errNoReply):
			_ = s.remove(port) // it may have been granted all the same, and nobody else would give it back
			return lease{}, err
		default:
			return lease{}, err
		}
	}
	return lease{}, err
}

func (s upnpService) remove(public uint16) error {
	in := struct{ NewRemoteHost, NewExternalPort, NewProtocol string }{"", strconv.Itoa(int(public)), "UDP"}
	return s.call(context.Background(), "DeletePortMapping", &in, nil)
}
