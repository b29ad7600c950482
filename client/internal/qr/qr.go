// Package qr makes the QR code of a link, for the screen and for a terminal.
package qr

import (
	"strings"

	"github.com/skip2/go-qrcode"
)

// Code is rows of modules, with its light border. True is dark.
type Code [][]bool

// Of returns no code for text that is too long for one. A screen is not smudged, so it has the least error correction.
func Of(text string) Code {
	code, err := qrcode.New(text, qrcode.Low)
	if err != nil {
		return nil
	}
	return code.Bitmap()
}

// Text draws the code two rows to a line, with ink for its light modules. That is right on a
// dark terminal. On a light one it is a negative, which the cameras of phones read too.
func (c Code) Text() string {
	blocks := map[[2]bool]string{{false, false}: "█", {false, true}: "▀", {true, false}: "▄", {true, true}: " "}
	var lines []string
	for y := 0; y < len(c); y += 2 {
		var line strings.Builder
		for x, dark := range c[y] {
			line.WriteString(blocks[[2]bool{dark, y+1 == len(c) || c[y+1][x]}])
		}
		lines = append(lines, line.String())
	}
	return strings.Join(lines, "\n")
}
