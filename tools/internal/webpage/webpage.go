// Package webpage is the game's web page, for the programs that serve it. A build has it only
// with the tag webpage, after tools/make/web.sh has put it here. `make build` does both.
package webpage

import "io/fs"

// Files is the page, or nil in a build that lacks it.
var Files fs.FS
