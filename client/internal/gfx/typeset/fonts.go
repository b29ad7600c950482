//go:build !js

package typeset

import (
	"io"
	"log"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/shaping"
)

// This file loads the system's fonts while there is text to set, and lets go of them
// afterwards. One for East Asia takes up 20 MiB, and a line that has been set needs none of it.

const (
	// maxFonts bounds the memory that a stranger's text can take up.
	maxFonts = 8
	// keepFor outlasts a pause in typing, since loading a font again takes a few frames.
	keepFor = 5 * time.Second
)

var system struct {
	sync.Mutex
	setter *setter // nil while no font is loaded
	idle   *time.Timer
	// lines serve every cache, so that a clip need not load a font for the names in the window.
	lines map[string]*Line
}

// listed reports whether the system's fonts can be listed.
var listed = sync.OnceValue(func() bool {
	_, err := fontscan.SystemFonts(unheard, *indexDir.Load())
	debug.FreeOSMemory() // the index is checked by loading a font, which may be a large one
	return err == nil
})

var unheard = log.New(io.Discard, "", 0)

// setInSystem returns nil if text cannot be set. It may take seconds the first time.
func setInSystem(text string) *Line {
	// A damaged font file must cost a name its letters, and not the player their match.
	defer func() { _ = recover() }()
	if !listed() {
		return nil
	}
	system.Lock()
	defer system.Unlock()
	if line, known := system.lines[text]; known {
		return line
	}
	if system.lines == nil || len(system.lines) >= maxLines {
		system.lines = map[string]*Line{}
	}
	if system.setter == nil {
		system.setter, system.idle = newSetter(), time.AfterFunc(keepFor, unload)
	}
	system.idle.Reset(keepFor)
	system.lines[text] = system.setter.set(text)
	return system.lines[text]
}

func unload() {
	system.Lock()
	system.setter = nil
	system.Unlock()
	debug.FreeOSMemory()
}

// A setter sets text in a collection of fonts. It is a [shaping.Fontmap].
type setter struct {
	fonts  *fontscan.FontMap
	loaded []*font.Face
	shaper shaping.HarfbuzzShaper
}

func newSetter() *setter {
	fonts := fontscan.NewFontMap(unheard)
	_ = fonts.UseSystemFonts(*indexDir.Load()) // only the first listing can fail
	fonts.SetQuery(fontscan.Query{Families: []string{fontscan.SansSerif}})
	return &setter{fonts: fonts}
}

// ResolveFace is how the segmenter asks for a character's font. It prefers one that is loaded.
func (s *setter) ResolveFace(char rune) *font.Face {
	for _, face := range s.loaded {
		if _, has := face.NominalGlyph(char); has {
			return face
		}
	}
	if len(s.loaded) == maxFonts {
		return s.loaded[0]
	}
	// Its own script, and not its run's: an emoji among letters is in no font that has those.
	s.fonts.SetScript(language.LookupScript(char))
	face := s.fonts.ResolveFace(char)
	if !slices.Contains(s.loaded, face) {
		s.loaded = append(s.loaded, face)
	}
	return face
}
