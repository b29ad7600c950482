package main

import (
	"encoding/json"
	"errors"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/backtrack-game/backtrack/p2p/plain"
)

// A report is the result of check or doctor: words for people, and JSON for scripts.
type report interface{ WriteText(io.Writer) error }

// printReport writes the words to stdout, or to stderr if they are a complaint or JSON was asked for.
func printReport(c *cli.Context, r report, complaint bool) error {
	words := c.App.Writer
	if c.Bool("json") || complaint {
		words = c.App.ErrWriter
	}
	err := r.WriteText(words)
	if c.Bool("json") {
		err = errors.Join(err, json.NewEncoder(plain.JSON(c.App.Writer)).Encode(r))
	}
	return err
}
