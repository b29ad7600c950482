package view

import "github.com/backtrack-game/backtrack/client/internal/typeset"

// UseSystemFonts lets windows and clips draw, in the system's fonts, the characters
// that the game's own lack. An index of those fonts is kept in a folder, once one is needed.
func UseSystemFonts(indexDir string) { typeset.Enable(indexDir) }
