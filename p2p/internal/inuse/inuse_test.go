package inuse

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func always(*os.File, fs.FileInfo) bool { return true }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func TestAFileStaysUntilItsLastUserHasClosedIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shared")
	var users []*os.File
	for range 2 {
		file, err := Open(path, os.O_RDWR|os.O_CREATE, 0o600)
		if err != nil {
			t.Fatal(err)
		}
		users = append(users, file)
	}
	for _, file := range users {
		if RemoveIf(path, always); !exists(path) {
			t.Fatal("it was removed while in use")
		}
		if err := file.Close(); err != nil {
			t.Fatal(err)
		}
	}
	if RemoveIf(path, always); exists(path) {
		t.Error("it is still there")
	}
}

func TestOnlyTheFileThatWasExaminedIsRemoved(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(
		os.WriteFile("old", nil, 0o600), os.WriteFile("precious", nil, 0o600),
		os.WriteFile("protected", nil, 0o400), os.Symlink("protected", "link"), os.Mkdir("folder", 0o700),
	); err != nil {
		t.Skip("this system lacks a kind of file: ", err)
	}
	RemoveIf("old", func(*os.File, fs.FileInfo) bool { return os.Rename("precious", "old") == nil })
	for _, path := range []string{"protected", "link", "folder"} {
		RemoveIf(path, always)
	}
	for _, path := range []string{"old", "protected", "link", "folder"} {
		if !exists(path) {
			t.Errorf("%s was removed", path)
		}
	}
}
