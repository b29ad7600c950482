//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"
)

// The lab runs as the first process of new process, mount and network
// namespaces. It cannot see the machine's interfaces, and when it ends, even by
// SIGKILL, the kernel removes every process, namespace and file that it made.

const (
	// insideVariable marks the copy of this program that is inside.
	insideVariable = "NATLAB_INSIDE"
	// scratch is a tmpfs that only the lab sees. ip keeps its namespaces there too.
	scratch = "/run"
	// namespaceFiles is where ip looks for a namespace's own files.
	namespaceFiles = "/etc/netns"
)

// isolated runs lab in a second, isolated copy of this program, and returns the exit status.
func isolated(lab func() (passed bool)) int {
	var err error
	if os.Getenv(insideVariable) == "" || os.Getpid() != 1 {
		err = enter()
	} else if err = settle(); err == nil && !lab() {
		return 1
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return max(exit.ExitCode(), 1)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "natlab: cannot make namespaces, which needs root:", err)
		return 1
	}
	return 0
}

func enter() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// The death signal follows the thread that started the child, not the process.
	runtime.LockOSThread()
	inside := exec.Command(self, os.Args[1:]...)
	inside.Stdout, inside.Stderr = os.Stdout, os.Stderr
	// The programs under test lie beside this one. They see none of the user's
	// settings, whose default relay would change the scenarios.
	inside.Env = []string{
		insideVariable + "=1", "HOME=" + scratch,
		"PATH=" + filepath.Dir(self) + ":" + os.Getenv("PATH") + ":/usr/sbin:/sbin",
	}
	inside.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWPID | syscall.CLONE_NEWNET,
		// Unsharing, unlike cloning, also stops mounts from spreading back out.
		Unshareflags: syscall.CLONE_NEWNS,
		Pdeathsig:    syscall.SIGKILL,
	}
	return inside.Run()
}

func settle() error {
	// Ctrl-C ends the copy outside, and that takes this one with it.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	// A layer over /etc takes the lab's files, so the machine's own stays as it is.
	layer, work := filepath.Join(scratch, "etc"), filepath.Join(scratch, "etc-work")
	return errors.Join(
		syscall.Mount("natlab", scratch, "tmpfs", 0, "size=256m"),
		syscall.Mount("natlab", "/proc", "proc", 0, ""),
		os.Mkdir(layer, 0o755), os.Mkdir(work, 0o700),
		syscall.Mount("natlab", "/etc", "overlay", 0, "lowerdir=/etc,upperdir="+layer+",workdir="+work),
	)
}
