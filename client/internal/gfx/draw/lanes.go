package draw

// lanes holds a pixel's three colours 16 bits apart, so that one multiplication scales them all:
//
//	0x0000_00GG_00RR_00BB
//
// Multiplied by a share, each colour is in the upper byte of its lane.
type lanes uint64

const (
	opaque = 0xff
	// whole is the share that is all of a colour.
	whole = 256

	colorBytes lanes = 0x00ff_00ff_00ff
	carryBits  lanes = 0x0100_0100_0100
)

// shareOf turns an alpha, out of 255, into a share.
func shareOf(alpha uint32) lanes { return lanes(alpha + alpha>>7) }

func spread(pixel uint32) lanes { return (lanes(pixel) | lanes(pixel)<<24&0xff_0000_0000) & colorBytes }

func (l lanes) packed() uint32 { return opaque<<24 | uint32(l) | uint32(l>>24)&0xff00 }

// pixel returns the opaque pixel of colours that have been multiplied by shares of one whole.
func (l lanes) pixel() uint32 { return (l / whole & colorBytes).packed() }

// plus adds light, which has been multiplied by a share, and stops each colour at its brightest.
func (l lanes) plus(light lanes) uint32 {
	sum := l + light/whole&colorBytes
	overflowed := sum & carryBits
	brightest := overflowed - overflowed>>8
	return ((sum | brightest) & colorBytes).packed()
}
