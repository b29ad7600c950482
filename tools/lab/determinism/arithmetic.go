package main

import (
	"encoding/binary"
	"fmt"
	"io"

	"github.com/zeebo/xxh3"

	"github.com/backtrack-game/backtrack/sim/fixed"
)

const (
	// operandsPerLine keeps the sweep shorter than a match, even under emulation.
	operandsPerLine = 10
	// stride is 2³² over the golden ratio, whose multiples cover all numbers evenly.
	stride = 0x9E3779B9
)

// sweep prints digests of sim/fixed's roots and angles, for operands of every size.
func sweep(out io.Writer, lines int) error {
	var counter uint32
	operand := func() fixed.Num {
		counter++
		return fixed.Num(counter*stride) >> (counter % 23)
	}
	var results []byte
	for line := range lines {
		results = results[:0]
		for range operandsPerLine {
			x, y := operand(), operand()
			for _, result := range [...]fixed.Num{x.Sqrt(), x.Sin(), x.Cos(), fixed.Atan2(y, x), fixed.Vec{X: x, Y: y}.Len()} {
				results = binary.LittleEndian.AppendUint32(results, uint32(result))
			}
		}
		if _, err := fmt.Fprintf(out, "arithmetic %d %016x\n", line+1, xxh3.Hash(results)); err != nil {
			return err
		}
	}
	return nil
}
