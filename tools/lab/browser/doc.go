// Package browser has the tests and benchmarks of the game's page, in a real browser.
// They need the network that run.sh builds, so run them by `make browser` and `make browser-bench`.
package browser
