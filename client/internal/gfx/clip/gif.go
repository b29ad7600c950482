package clip

import (
	"bytes"
	"compress/lzw"
	"encoding/binary"
	"image"
	"slices"
	"time"
)

// The bytes that GIF89a gives a meaning.
const (
	extension       = 0x21
	frameControl    = 0xf9
	application     = 0xff
	frameStart      = 0x2c
	trailer         = 0x3b
	onePaletteOf256 = 0xf7
	// overlay leaves each frame beneath the next, which has a transparent colour.
	overlay = 0x05

	indexBits     = 8
	maxBlockBytes = 255
)

// A gifFile takes a frame at a time. Package image/gif wants all of them at once,
// which for six seconds would be 58 MB.
type gifFile struct {
	content []byte
	packed  bytes.Buffer // scratch
	packer  lzw.Writer
}

func newGIF(size image.Point, palette [3 * paletteSize]byte) *gifFile {
	f := &gifFile{content: []byte("GIF89a")}
	f.addPoint(size)
	f.add(onePaletteOf256, 0, 0)
	f.add(palette[:]...)
	const loopForEver = "\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
	f.add(extension, application)
	f.add([]byte(loopForEver)...)
	return f
}

func (f *gifFile) add(bytes ...byte) { f.content = append(f.content, bytes...) }

func (f *gifFile) addPoint(p image.Point) {
	f.content = binary.LittleEndian.AppendUint16(f.content, uint16(p.X))
	f.content = binary.LittleEndian.AppendUint16(f.content, uint16(p.Y))
}

// addFrame lays one area of a picture over the frames so far.
func (f *gifFile) addFrame(picture *image.Paletted, area image.Rectangle) error {
	const controlBytes, hundredths = 4, byte(FramePeriod / (10 * time.Millisecond))
	f.add(extension, frameControl, controlBytes, overlay, hundredths, 0, transparent, 0)
	f.add(frameStart)
	f.addPoint(area.Min)
	f.addPoint(area.Size())
	f.add(0, indexBits)

	f.packed.Reset()
	f.packer.Reset(&f.packed, lzw.LSB, indexBits)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		if _, err := f.packer.Write(picture.Pix[picture.PixOffset(area.Min.X, y):][:area.Dx()]); err != nil {
			return err
		}
	}
	if err := f.packer.Close(); err != nil {
		return err
	}
	for block := range slices.Chunk(f.packed.Bytes(), maxBlockBytes) {
		f.add(byte(len(block)))
		f.add(block...)
	}
	f.add(0)
	return nil
}

func (f *gifFile) end() []byte { return append(f.content, trailer) }
