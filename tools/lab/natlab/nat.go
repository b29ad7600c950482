//go:build linux

package main

import "fmt"

// nat is a kind of home router.
type nat struct {
	name  string
	rules string // for nftables
}

// Linux masquerades as a port-restricted NAT. The looser kinds remember who used
// each port, and let more in through it.
var (
	fullCone          = natWith("full-cone", "iifname wan meta l4proto udp dnat ip to udp dport map @owner", "", dropStrangers)
	addressRestricted = natWith("address-restricted", "iifname wan ip saddr . udp dport @seen dnat ip to udp dport map @owner", "", dropStrangers)
	portRestricted    = natWith("port-restricted", "", "", dropStrangers)
	symmetric         = natWith("symmetric", "", "fully-random", dropStrangers)
	// unfirewalled tracks a datagram that comes unasked, which then holds the port
	// that the player's own would have used.
	unfirewalled = natWith("unfirewalled", "", "", "")

	// ipv6Firewall translates nothing, and lets in only replies.
	ipv6Firewall = nat{"IPv6", `table ip6 firewall {
		chain forward { type filter hook forward priority 0; iifname wan ct state new drop; }
	}`}
)

const dropStrangers = "iifname wan ct state new drop"

func natWith(name, letIn, portChoice, input string) nat {
	return nat{name, fmt.Sprintf(`table ip nat {
		map owner { type inet_service : ipv4_addr; flags dynamic,timeout; timeout 30s; }
		set seen { type ipv4_addr . inet_service; flags dynamic,timeout; timeout 30s; }
		chain learn {
			type filter hook forward priority 0
			oifname wan update @owner { udp sport : ip saddr } update @seen { ip daddr . udp sport }
		}
		chain pre {
			type nat hook prerouting priority -100
			%s
		}
		chain post {
			type nat hook postrouting priority 100
			oifname wan masquerade %s
		}
		chain input {
			type filter hook input priority 0
			%s
		}
	}`, letIn, portChoice, input)}
}
