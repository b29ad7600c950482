// Package webpage is the game's web page, for the programs that serve it. A build has it only
// with the tag webpage, after tools/make/web.sh has put it here. `make build` does both.
package webpage

import "io/fs"

// Files is the page, or nil in a build that lacks it.
var Files fs.FS

// Missing says why a build has no page, and how to get one that has.
const Missing = "this build has no web page, which `go install` and `go build` leave out; use a release archive, or `make build` in a clone"
