package codec

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"unsafe"
)

// Flat encodes a type that is made only of numbers, bools, arrays and structs.
//
// Its encoding is its memory on a 64-bit little-endian machine, with the padding zeroed. So
// on most machines it is one copy, and the others convert each number.
type Flat struct {
	size, memorySize int
	numbers          []numbers
	// mask has the bits that may be set in an encoding. It is nil if all may.
	mask []byte
	// native says that the memory is laid out as the encoding is.
	native bool
	padded bool
}

// numbers are count numbers of one width, side by side.
type numbers struct {
	at, width             int // in the encoding
	memoryAt, memoryWidth int
	count                 int
	kind                  reflect.Kind
}

var littleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

// FlatOf returns an error that names the first part of t that is not flat. It calls the whole name.
func FlatOf(t reflect.Type, name string) (*Flat, error) {
	if err := checkFlat(t, name); err != nil {
		return nil, err
	}
	f := &Flat{memorySize: int(t.Size())}
	f.size, _ = measure(t)
	f.list(t, 0, 0)
	f.native = littleEndian && f.size == f.memorySize
	mask, used := make([]byte, f.size), 0
	for _, n := range f.numbers {
		bits := byte(0xFF)
		if n.kind == reflect.Bool {
			bits = 1
		}
		for i := range n.count * n.width {
			mask[n.at+i] = bits
		}
		used += n.count * n.width
		f.native = f.native && n.at == n.memoryAt && n.width == n.memoryWidth
	}
	if slices.ContainsFunc(mask, func(bits byte) bool { return bits != 0xFF }) {
		f.mask, f.padded = mask, used < f.size
	}
	return f, nil
}

func checkFlat(t reflect.Type, name string) error {
	switch {
	case t.Kind() == reflect.Array:
		return checkFlat(t.Elem(), name+"[]")
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			if err := checkFlat(field.Type, name+"."+field.Name); err != nil {
				return err
			}
		}
	case t.Kind() > reflect.Complex128 || t.Kind() == reflect.Uintptr:
		return fmt.Errorf("%s is %s", name, describe(t))
	}
	return nil
}

// describe names a kind of value as people do.
func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return "a pointer"
	case reflect.Interface:
		return "an interface"
	case reflect.UnsafePointer:
		return "an unsafe pointer"
	}
	return "a " + t.Kind().String()
}

// measure returns the size and alignment of t in the encoding.
func measure(t reflect.Type) (size, align int) {
	switch t.Kind() {
	case reflect.Array:
		size, align = measure(t.Elem())
		return size * t.Len(), align
	case reflect.Struct:
		align = 1
		for field := range t.Fields() {
			fieldSize, fieldAlign := measure(field.Type)
			size, align = roundUp(size, fieldAlign)+fieldSize, max(align, fieldAlign)
		}
		return roundUp(size, align), align
	case reflect.Int, reflect.Uint:
		return 8, 8
	case reflect.Complex64, reflect.Complex128:
		return int(t.Size()), int(t.Size()) / 2
	}
	return int(t.Size()), int(t.Size())
}

func roundUp(n, align int) int { return (n + align - 1) / align * align }

// list adds the numbers of a t that is at these places.
func (f *Flat) list(t reflect.Type, at, memoryAt int) {
	switch size, align := measure(t); t.Kind() {
	case reflect.Array:
		var one Flat
		one.list(t.Elem(), at, memoryAt)
		count, stride := t.Len(), int(t.Elem().Size())
		for i := range count {
			for _, n := range one.numbers {
				n.at, n.memoryAt = n.at+i*(size/count), n.memoryAt+i*stride
				f.add(n)
			}
		}
	case reflect.Struct:
		next := 0
		for field := range t.Fields() {
			fieldSize, fieldAlign := measure(field.Type)
			next = roundUp(next, fieldAlign)
			if field.Name != "_" {
				f.list(field.Type, at+next, memoryAt+int(field.Offset))
			}
			next += fieldSize
		}
	default:
		count := size / align // a complex number is two
		f.add(numbers{at: at, width: align, memoryAt: memoryAt, memoryWidth: int(t.Size()) / count, count: count, kind: t.Kind()})
	}
}

// add joins n to the last numbers if it follows on from them.
func (f *Flat) add(n numbers) {
	if len(f.numbers) > 0 {
		last := &f.numbers[len(f.numbers)-1]
		adjoins := n.at == last.at+last.count*last.width && n.memoryAt == last.memoryAt+last.count*last.memoryWidth
		if adjoins && n.kind == last.kind {
			last.count += n.count
			return
		}
	}
	f.numbers = append(f.numbers, n)
}

// Size returns how many bytes one value takes in the encoding.
func (f *Flat) Size() int { return f.size }

func (f *Flat) memory(first unsafe.Pointer, count int) []byte {
	return unsafe.Slice((*byte)(first), count*f.memorySize)
}

// Append appends the count values that start at first.
func (f *Flat) Append(dst []byte, first unsafe.Pointer, count int) []byte {
	start, memory := len(dst), f.memory(first, count)
	if f.native && !f.padded {
		return append(dst, memory...)
	}
	dst = slices.Grow(dst, count*f.size)[:start+count*f.size]
	for i := range count {
		encoded, value := dst[start+i*f.size:][:f.size], memory[i*f.memorySize:]
		if f.native {
			and(encoded, value, f.mask)
		} else {
			f.convertOut(encoded, value)
		}
	}
	return dst
}

// Read fills count values from data, which has their size. It reports whether Append could have written that.
func (f *Flat) Read(first unsafe.Pointer, count int, data []byte) bool {
	for i := 0; i < count && f.mask != nil; i++ {
		if strays(data[i*f.size:][:f.size], f.mask) {
			return false
		}
	}
	memory := f.memory(first, count)
	if f.native {
		copy(memory, data)
		return true
	}
	for i := range count {
		if !f.convertIn(memory[i*f.memorySize:], data[i*f.size:]) {
			return false
		}
	}
	return true
}

// block is how many bytes are masked at a time. With less, checking bounds takes longer than the work.
const block = 32

func word(b *[block]byte, i int) uint64 { return binary.LittleEndian.Uint64(b[8*i:]) }

// and sets dst to src & mask.
func and(dst, src, mask []byte) {
	i := 0
	for ; i+block <= len(dst); i += block {
		d, s, m := (*[block]byte)(dst[i:]), (*[block]byte)(src[i:]), (*[block]byte)(mask[i:])
		binary.LittleEndian.PutUint64(d[0:], word(s, 0)&word(m, 0))
		binary.LittleEndian.PutUint64(d[8:], word(s, 1)&word(m, 1))
		binary.LittleEndian.PutUint64(d[16:], word(s, 2)&word(m, 2))
		binary.LittleEndian.PutUint64(d[24:], word(s, 3)&word(m, 3))
	}
	for ; i < len(dst); i++ {
		dst[i] = src[i] & mask[i]
	}
}

// strays reports whether data has a bit that mask lacks.
func strays(data, mask []byte) bool {
	i, found := 0, uint64(0)
	for ; i+block <= len(data); i += block {
		d, m := (*[block]byte)(data[i:]), (*[block]byte)(mask[i:])
		found |= word(d, 0)&^word(m, 0) | word(d, 1)&^word(m, 1) | word(d, 2)&^word(m, 2) | word(d, 3)&^word(m, 3)
	}
	for ; i < len(data); i++ {
		found |= uint64(data[i] &^ mask[i])
	}
	return found != 0
}

func (f *Flat) convertOut(encoded, memory []byte) {
	clear(encoded)
	for _, n := range f.numbers {
		for i := range n.count {
			number := encoded[n.at+i*n.width:][:n.width]
			inByteOrder(number[:n.memoryWidth], memory[n.memoryAt+i*n.memoryWidth:])
			if isNarrowAndNegative := n.kind == reflect.Int && n.memoryWidth == 4 && int8(number[3]) < 0; isNarrowAndNegative {
				binary.LittleEndian.PutUint32(number[4:], math.MaxUint32)
			}
		}
	}
}

// convertIn reports false for an int or uint that is too large for this machine.
func (f *Flat) convertIn(memory, encoded []byte) bool {
	for _, n := range f.numbers {
		for i := range n.count {
			number := encoded[n.at+i*n.width:]
			if n.memoryWidth < n.width && !fitsHalf(binary.LittleEndian.Uint64(number), n.kind) {
				return false
			}
			inByteOrder(memory[n.memoryAt+i*n.memoryWidth:][:n.memoryWidth], number)
		}
	}
	return true
}

func fitsHalf(bits uint64, kind reflect.Kind) bool {
	if kind == reflect.Int {
		return int64(bits) == int64(int32(bits))
	}
	return bits <= math.MaxUint32
}

// inByteOrder copies one number between this machine's order and the encoding's.
func inByteOrder(dst, src []byte) {
	copy(dst, src)
	if !littleEndian {
		slices.Reverse(dst)
	}
}
