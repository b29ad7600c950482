//go:build !unix

package console

import "io"

// inForeground has nothing to do on a system with no job control.
func inForeground(in io.Reader) io.Reader { return in }
