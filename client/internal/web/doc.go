// Package web puts a view in a browser's tab, as package window does on a desktop. It
// must never decide anything about the game, and never keep the tab's one thread waiting.
//
// Its other half is the JavaScript in the folder page, which does only what Go cannot:
//
//	start.js     checks the browser, and fetches the program
//	main.js      runs it, and gives it the object that a Tab calls
//	gpu.js       draws a frame with WebGL 2, and surface.js without
//	input.js     keys, the mouse, fingers and gamepads
//	field.js     the browser's own text field, laid over the game's
//	transfer.js  the clipboard, and files in and out
//	sound.js     plays clips
//	files.js     the file system behind package os, kept by storage.js
//	timers.js    timers that a hidden tab does not slow
package web
