//go:build !js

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

func ask(id transaction) []byte {
	return stun.MustBuild(stun.NewTransactionIDSetter(id), stun.BindingRequest).Raw
}

// readAnswer returns the address that a server saw, if data answers that request.
func readAnswer(data []byte, id transaction) (public netip.AddrPort, ok bool) {
	var mapped stun.XORMappedAddress
	m, ok := parse(data)
	if !ok || m.Type != stun.BindingSuccess || m.TransactionID != id || mapped.GetFrom(m) != nil {
		return public, false
	}
	ip, ok := netip.AddrFromSlice(mapped.IP)
	return netip.AddrPortFrom(ip.Unmap(), uint16(mapped.Port)), ok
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
