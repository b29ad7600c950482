//go:build unix

package stop

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

// stuckFor makes the test binary a program whose goodbye never ends, and gives its patience.
const stuckFor = "STOP_TEST_PATIENCE"

func TestMain(m *testing.M) {
	if patience, err := time.ParseDuration(os.Getenv(stuckFor)); err == nil {
		ctx, _ := Politely(context.Background(), patience)
		fmt.Println("running")
		<-ctx.Done()
		fmt.Println("leaving")
		time.Sleep(time.Hour)
	}
	os.Exit(m.Run())
}

// startStuck returns such a program, once it has taken one SIGTERM politely.
func startStuck(t *testing.T, patience string) *exec.Cmd {
	program := exec.CommandContext(t.Context(), os.Args[0])
	program.Env = append(os.Environ(), stuckFor+"="+patience)
	out, err := program.StdoutPipe()
	if err != nil || program.Start() != nil {
		t.Fatal("cannot start: ", err)
	}
	lines := bufio.NewScanner(out)
	lines.Scan()
	if err := program.Process.Signal(syscall.SIGTERM); err != nil || !lines.Scan() {
		t.Fatal("it did not start to leave: ", err)
	}
	return program
}

func TestOneSignalEndsEvenAProgramThatIsStuck(t *testing.T) {
	program := startStuck(t, "1s")
	if err := program.Wait(); program.ProcessState.ExitCode() != exitStuck {
		t.Error(err)
	}
}

func TestALaterSignalIsNotCaught(t *testing.T) {
	program := startStuck(t, "1m")
	go func() {
		for program.Process.Signal(syscall.SIGTERM) == nil {
			time.Sleep(echoTime)
		}
	}()
	if err := program.Wait(); program.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGTERM {
		t.Error(err)
	}
}
