package maze

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
)

// maxDirMazes bounds how many mazes [ReadDir] loads.
const maxDirMazes = 1000

// Arena is a maze with a name.
type Arena struct {
	Name string // its file's name, without the extension
	Layout
}

//go:embed arenas/*.txt
var builtIn embed.FS

// BuiltIn returns the drawn arenas that come with the game, in order of name.
func BuiltIn() []Arena {
	arenas, err := readDir(builtIn, "arenas")
	if err != nil {
		panic("maze: a built-in arena is broken: " + err.Error())
	}
	return arenas
}

// ReadLayoutFile reads a maze from a file, as [ReadLayout] does. Errors name the file.
func ReadLayoutFile(name string) (Layout, error) {
	file, err := os.Open(name)
	if err != nil {
		return Layout{}, err
	}
	return readAndClose(file, name)
}

// ReadDir reads every .txt and .maze file in a folder, in order of name. It
// skips hidden files and subfolders. One bad maze, or none at all, is an error.
func ReadDir(dir string) ([]Arena, error) {
	arenas, err := readDir(os.DirFS(dir), ".")
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == "." {
		failed.Path = dir
		return nil, fmt.Errorf("mazes: %w", err)
	}
	if err != nil {
		return nil, fmt.Errorf("mazes in %s: %w", dir, err)
	}
	return arenas, nil
}

func readDir(files fs.FS, dir string) ([]Arena, error) {
	entries, err := fs.ReadDir(files, dir)
	if err != nil {
		return nil, err
	}
	var arenas []Arena
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || !isMazeName(name) {
			continue
		}
		if len(arenas) == maxDirMazes {
			return nil, fmt.Errorf("there are more than %d", maxDirMazes)
		}
		file, err := files.Open(path.Join(dir, name))
		if err != nil {
			return nil, err
		}
		layout, err := readAndClose(file, name)
		if err != nil {
			return nil, err
		}
		arenas = append(arenas, Arena{strings.TrimSuffix(name, path.Ext(name)), layout})
	}
	if len(arenas) == 0 {
		return nil, errors.New("there is no .txt or .maze file")
	}
	return arenas, nil
}

func isMazeName(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	if hidden := strings.HasPrefix(name, "."); hidden {
		return false
	}
	return extension == ".txt" || extension == ".maze"
}

func readAndClose(file fs.File, name string) (Layout, error) {
	layout, err := ReadLayout(file)
	if err := errors.Join(err, file.Close()); err != nil {
		return Layout{}, fmt.Errorf("%s: %w", name, err)
	}
	return layout, nil
}
