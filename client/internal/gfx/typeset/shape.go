//go:build !js

package typeset

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
)

const (
	// em is the size in pixels at which text is set, so that rounding is lost in it.
	em = 1000
	// maxRise, in ems, keeps a tower of accents out of the lines above and below.
	maxRise = 0.8
	// maxSpace, in ems, is for a font of emoji, whose space is as wide as one of them.
	maxSpace = 0.33
)

func (s *setter) set(text string) *Line {
	chars := []rune(text)
	line := &Line{Advances: make([]float64, len(chars))}
	var pen float64
	for _, run := range s.runs(chars) {
		for _, g := range run.Glyphs {
			placed := Glyph{s.outline(run.Face, g.GlyphID), pen + ems(g.XOffset), -ems(g.YOffset)}
			if math.Abs(placed.Y) <= maxRise {
				line.Glyphs = append(line.Glyphs, placed)
			}
			advance := ems(g.Advance)
			if chars[g.TextIndex()] == ' ' {
				advance = min(advance, maxSpace)
			}
			line.Advances[g.TextIndex()] += advance
			pen += advance
		}
	}
	return line
}

// runs shapes each stretch of one font, script and direction, and returns them from left to right.
func (s *setter) runs(chars []rune) []shaping.Output {
	whole := shaping.Input{
		Text: chars, RunEnd: len(chars), Direction: directionOf(chars), Size: fixed.I(em), Language: language.DefaultLanguage(),
	}
	var runs []shaping.Output
	for _, part := range new(shaping.Segmenter).Split(whole, s) {
		runs = append(runs, s.shaper.Shape(part))
	}
	// The wrapper is what orders runs. With no limit to the width it makes one line.
	config := shaping.WrapConfig{Direction: whole.Direction, DisableTrailingWhitespaceTrim: true}
	lines, _ := new(shaping.LineWrapper).WrapParagraphF(config, math.MaxInt32, chars, shaping.NewSliceIterator(runs))
	runs = slices.Concat(lines...)
	slices.SortStableFunc(runs, func(a, b shaping.Output) int { return cmp.Compare(a.VisualIndex, b.VisualIndex) })
	return runs
}

func directionOf(chars []rune) di.Direction {
	if RightToLeft(string(chars)) {
		return di.DirectionRTL
	}
	return di.DirectionLTR
}

func ems(length fixed.Int26_6) float64 { return float64(length) / float64(fixed.I(em)) }
