package main

import (
	"encoding/json"
	"errors"
	"net"
	"strconv"
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/doctor"
)

func TestDoctorNamesThePortAndProtocolOfARelayThatIsOpenOnlyForTCP(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	p := newUser(t).start("doctor --json --relay", listener.Addr().String()).wantExit(exitFailed)
	var report doctor.Report
	if err := errors.Join(listener.Close(), json.Unmarshal(p.stdout.Bytes(), &report)); err != nil {
		t.Fatal(err)
	}
	words := "UDP port " + strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	if len(report.Problems) != 1 || report.Problems[0].Reason != p2p.RelayUnreachable || !strings.Contains(p.stderr.String(), words) {
		t.Errorf("want one problem that names %s; got %s%s", words, &p.stdout, &p.stderr)
	}
}

func TestDoctorSucceedsWithNothingWrongAndRefusesABadServer(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	if p := u.start("doctor").wantExit(exitOK); !strings.Contains(p.stdout.String(), "Expect") {
		t.Errorf("got %s", &p.stdout)
	}
	if p := u.start("doctor --stun localhost:0").wantExit(exitBadInput); !strings.Contains(p.stderr.String(), "from 1 to 65535") {
		t.Errorf("got %s", &p.stderr)
	}
}
