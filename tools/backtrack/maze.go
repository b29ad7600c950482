package main

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/backtrack-game/backtrack/sim/maze"
)

func (p *program) mazeCommand() *cli.Command {
	return &cli.Command{
		Name:      "maze",
		Usage:     "print a generated maze, or validate and print a file or a built-in one",
		ArgsUsage: "[FILE]",
		Flags: []cli.Flag{
			seedFlag(),
			valueFlag("size", fmt.Sprintf("generate `WxH` cells (default: %dx%d)", maze.DefaultWidth, maze.DefaultHeight)),
		},
		Action: p.maze,
	}
}

func (p *program) maze(c *cli.Context) error {
	o := &options{Context: c}
	var layout maze.Layout
	switch c.NArg() {
	case 0:
		layout.Grid = p.generateMaze(o)
	case 1:
		o.onlyFor("generating a maze, with no file", "seed", "size")
		layout = o.maze(c.Args().First())
	default:
		o.fail(badUsage("maze takes one file, but was given %d", c.NArg()))
	}
	if o.err != nil {
		return o.err
	}
	if _, err := fmt.Fprint(c.App.Writer, layout); err != nil {
		return badOutput(err)
	}
	return nil
}

func (p *program) generateMaze(o *options) maze.Grid {
	size := parsed(o, "size", [2]int{maze.DefaultWidth, maze.DefaultHeight}, parseSize)
	seed := o.seed()
	if seed == nil && o.err == nil {
		seed = new(uint64(rand.Uint32()))
		p.client.Warn(fmt.Sprintf("seed %d", *seed))
	}
	if o.err != nil {
		return maze.Grid{}
	}
	grid, err := maze.Generate(*seed, size[0], size[1])
	if err != nil {
		o.fail(badUsage("--size: %w", err))
	}
	return grid
}

func parseSize(text string) (size [2]int, err error) {
	width, height, _ := strings.Cut(strings.ToLower(text), "x")
	for i, side := range [...]string{width, height} {
		if size[i], err = wholeFrom(maze.MinSide, maze.MaxSide)(side); err != nil {
			return size, fmt.Errorf("%q is not WxH with each side from %d to %d, such as 22x16", text, maze.MinSide, maze.MaxSide)
		}
	}
	return size, nil
}
