package wire

// Kind is a message's first byte.
type Kind uint8

// KindOf returns the first byte of data, or zero, which no message uses.
func KindOf(data []byte) Kind {
	if len(data) == 0 {
		return 0
	}
	return Kind(data[0])
}

// Message is a kind followed by fields.
type Message interface {
	Kind() Kind
	Fields(*Codec)
}

// Rewrite gives what to send in place of a message. Nil sends each as it is.
type Rewrite func(Message) []Message

// Send passes to send what stands in for m.
func (r Rewrite) Send(m Message, send func(Message)) {
	if r == nil {
		send(m)
		return
	}
	for _, other := range r(m) {
		send(other)
	}
}

// Marshal appends m to dst.
func Marshal(dst []byte, m Message) []byte {
	c := Writer(append(dst, byte(m.Kind())))
	m.Fields(&c)
	return c.Data()
}

// Unmarshal reads m from data and reports whether it was whole. Bytes after the last field are ignored.
func Unmarshal(data []byte, m Message) bool {
	if len(data) == 0 || KindOf(data) != m.Kind() {
		return false
	}
	c := Reader(data[1:])
	m.Fields(&c)
	return c.OK()
}
