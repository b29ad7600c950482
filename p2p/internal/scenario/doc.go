// Package scenario has only tests: whole matches between seats and a relay on a
// simulated network, judged by what the players are told. Start with table_test.go.
package scenario
