// Package api has only a test: that a program written against the last
// release's exported Go API still builds and means the same.
package api
