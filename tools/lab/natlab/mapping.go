//go:build linux

package main

import (
	"fmt"
	"os"
)

// mappingScenarios are those in which a router grants a port.
func mappingScenarios() []scenario {
	both := []string{"coturn", "miniupnpd"}
	return []scenario{
		{name: "mapping/upnp", needs: both, run: mappedInvite(upnp)},
		{name: "mapping/nat-pmp", needs: both, run: mappedInvite(natPMP)},
		{name: "mapping/with-relay", needs: []string{"miniupnpd"}, run: mappedGuest},
		{name: "mapping/ctrl-c", needs: both, run: interruptedHost},
	}
}

// mappedInvite is hopeless but for the mapping.
func mappedInvite(by mapper) func(*world) string {
	return func(w *world) string {
		home := w.addHome(symmetric)
		home.addMiniupnpd(by)
		m := hostLongInvite(home.add("the host"))
		home.wantMappings(1)
		m.join(w.addHome(symmetric).add("the guest")).finish(direct)
		home.wantMappings(0)
		return fmt.Sprintf("direct between symmetric NATs by %s; port released", by.name)
	}
}

// mappedGuest is the grid's symmetric pair, which the guest's mapping makes direct.
func mappedGuest(w *world) string {
	relay, host, home := w.addRelay(), w.addHome(symmetric).add("the host"), w.addHome(symmetric)
	home.addMiniupnpd(upnp)
	hostMatch(host, shortMatch, "--relay", relay).join(home.add("the guest")).finish(direct)
	home.wantMappings(0)
	return "direct between symmetric NATs by the guest's UPnP; port released"
}

func interruptedHost(w *world) string {
	home := w.addHome(portRestricted)
	home.addMiniupnpd(upnp)
	host := hostLongInvite(home.add("the host")).host
	home.wantMappings(1)
	host.signal(os.Interrupt)
	host.wantExit(0)
	home.wantMappings(0)
	return "port released"
}
