// Package dist holds what the release archives are made from, and the tests of
// installing. Those behind the tag dist are slow, and `make try-dist` runs them.
package dist
