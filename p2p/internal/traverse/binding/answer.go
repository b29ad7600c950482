// Package binding speaks both halves of a STUN binding (RFC 8489), with
// pion/stun as the codec only. It owns no socket, because STUN must share the
// one that the game uses, and it drops whatever it cannot parse in silence.
package binding

import (
	"net/netip"
	"slices"

	"github.com/pion/stun/v4"
)

const (
	headerSize = 20
	// maxUnknown bounds the attributes that an error answer lists.
	maxUnknown = 8
)

// Is reports whether data starts as STUN does. No other datagram of ours does.
func Is(data []byte) bool { return len(data) > 0 && data[0]&0xC0 == 0 }

// IsRequest reports whether data starts as a binding request does.
func IsRequest(data []byte) bool { return stun.IsMessage(data) && data[0] == 0 && data[1] == 1 }

// parse also checks what pion's decoder leaves out: the leading bits, that the
// length is exact, and any fingerprint.
func parse(data []byte) (*stun.Message, bool) {
	m := &stun.Message{}
	if !Is(data) || !stun.IsMessage(data) || stun.Decode(data, m) != nil {
		return nil, false
	}
	if exact := int(m.Length) == len(data)-headerSize && m.Length%4 == 0; !exact {
		return nil, false
	}
	return m, !m.Contains(stun.AttrFingerprint) || stun.Fingerprint.Check(m) == nil
}

// understood are the comprehension-required attributes of RFC 8489. A server
// with no authentication knows them and ignores them.
var understood = []stun.AttrType{
	stun.AttrMappedAddress, stun.AttrUsername, stun.AttrMessageIntegrity, stun.AttrErrorCode,
	stun.AttrUnknownAttributes, stun.AttrRealm, stun.AttrNonce, stun.AttrXORMappedAddress,
	stun.AttrMessageIntegritySHA256, stun.AttrPasswordAlgorithm, stun.AttrUserhash,
}

// Answer returns the answer to a binding request that came from from, or nil.
func Answer(request []byte, from netip.AddrPort) []byte {
	m, ok := parse(request)
	if !ok || m.Type != stun.BindingRequest {
		return nil
	}
	var unknown stun.UnknownAttributes
	for _, attr := range m.Attributes {
		if attr.Type.Required() && !slices.Contains(understood, attr.Type) && len(unknown) < maxUnknown {
			unknown = append(unknown, attr.Type)
		}
	}
	parts := []stun.Setter{m, stun.BindingSuccess, &stun.XORMappedAddress{IP: from.Addr().AsSlice(), Port: int(from.Port())}}
	if len(unknown) > 0 {
		parts = []stun.Setter{m, stun.BindingError, stun.CodeUnknownAttribute, unknownList(unknown)}
	}
	if m.Contains(stun.AttrFingerprint) {
		parts = append(parts, stun.Fingerprint)
	}
	answer, err := stun.Build(parts...)
	if err != nil {
		return nil
	}
	return answer.Raw
}

// unknownList writes UNKNOWN-ATTRIBUTES as the RFC has it, two bytes to a type.
type unknownList []stun.AttrType

func (l unknownList) AddTo(m *stun.Message) error {
	var value []byte
	for _, t := range l {
		value = append(value, byte(t>>8), byte(t))
	}
	m.Add(stun.AttrUnknownAttributes, value)
	return nil
}
