package binding

import "net/netip"

// A page has no socket on which to speak STUN, and the codec would bring it half a megabyte of TLS.

// Answer has nothing to answer in a page.
func Answer([]byte, netip.AddrPort) []byte { return nil }

func ask(transaction) []byte { return nil }

func readAnswer([]byte, transaction) (public netip.AddrPort, ok bool) { return public, false }
