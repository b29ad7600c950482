// Package api has no code. Its test holds the module's exported Go API to the
// listing in testdata/api.txt.
package api
