package portmap

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"time"

	natpmp "github.com/jackpal/go-nat-pmp"
)

// pmpService speaks NAT-PMP (RFC 6886).
type pmpService struct {
	client *natpmp.Client
	port   int
}

// findNATPMP cannot be cancelled, but ends within pmpPatience.
func (r router) findNATPMP(context.Context) service {
	patientFor := func(patience time.Duration) *natpmp.Client {
		return natpmp.NewClientWithLocalAndTimeout(r.ip.AsSlice(), r.socket.Addr().AsSlice(), patience)
	}
	if _, err := patientFor(pmpPatience).GetExternalAddress(); err != nil {
		return nil
	}
	return pmpService{client: patientFor(callPatience), port: int(r.socket.Port())}
}

func (pmpService) protocol() Protocol { return NATPMP }

func (s pmpService) add(suggested uint16) (lease, error) {
	outer, err := s.client.GetExternalAddress()
	if err != nil {
		return lease{}, fmt.Errorf("the router did not give its address by NAT-PMP: %w", err)
	}
	ip := netip.AddrFrom4(outer.ExternalIPAddress)
	if !usable(ip) {
		return lease{}, errNoAddress
	}
	granted, err := s.client.AddPortMapping("udp", s.port, int(suggested), int(lifetime.Seconds()))
	switch {
	case err != nil:
		return lease{}, fmt.Errorf("the router granted no port by NAT-PMP: %w", err)
	case int(granted.InternalPort) != s.port || granted.MappedExternalPort == 0 || granted.PortMappingLifetimeInSeconds == 0:
		return lease{}, errors.New("the router's NAT-PMP answer makes no sense")
	}
	return lease{
		public: netip.AddrPortFrom(ip, granted.MappedExternalPort),
		life:   time.Duration(granted.PortMappingLifetimeInSeconds) * time.Second,
	}, nil
}

// remove asks for a lease of no time. NAT-PMP names a mapping by its inner port.
func (s pmpService) remove(uint16) error {
	_, err := s.client.AddPortMapping("udp", s.port, 0, 0)
	return err
}
