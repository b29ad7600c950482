// Package window puts a view on the screen: it draws lists, reads keyboards,
// gamepads and mice, and plays sound. It is the only package that imports SDL,
// and it must never decide anything about the game.
//
// It keeps to the API of SDL 2.0.12, so that it builds on older systems too. With cgo off, or
// with the build tag nosdl, it compiles to a stand-in whose Open fails and says
// what to install.
//
// Open, and every method of a Window, must be called from the main goroutine.
package window
