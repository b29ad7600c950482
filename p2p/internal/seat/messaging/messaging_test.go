package messaging

import (
	"errors"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

var noon = time.Unix(1e9, 0)

func wantOutgoing(t *testing.T, b *Queue, want ...wire.Message) {
	t.Helper()
	if diff := cmp.Diff(want, b.Outgoing()); diff != "" {
		t.Error(diff)
	}
}

var ann, bo = secure.PublicKey{1}, secure.PublicKey{2}

func TestMessagesThatWereNeverTakenGoAgainOnlyToTheSamePlayer(t *testing.T) {
	b := New()
	b.Reconnect(ann)
	if err := errors.Join(b.Post(noon, 7, []byte("a")), b.Post(noon, 8, []byte("b"))); err != nil || len(b.Outgoing()) != 2 {
		t.Fatal(err)
	}
	b.HearAck(protocol.UserAck{Count: 1})
	wantOutgoing(t, b)
	if err := b.Post(noon, 9, []byte("c")); err != nil {
		t.Fatal(err)
	}
	b.Reconnect(ann)
	wantOutgoing(t, b, &protocol.UserMessage{Data: []byte("b"), ID: 8, Resent: true}, &protocol.UserMessage{Data: []byte("c"), ID: 9})
	b.Reconnect(bo)
	wantOutgoing(t, b)
}

func TestAPromptReaderStillGetsNoMoreThanTheRate(t *testing.T) {
	b, posted := New(), 0
	for now := noon; now.Sub(noon) <= 10*time.Second; now = now.Add(10 * time.Millisecond) {
		for b.Post(now, 0, make([]byte, protocol.MaxUserMessage)) == nil {
			posted += protocol.MaxUserMessage
		}
		b.HearAck(protocol.UserAck{Count: len(b.Outgoing())})
	}
	if want := burst + 10*bytesPerSecond; posted > want || posted < want-protocol.MaxUserMessage {
		t.Errorf("%d bytes in ten seconds", posted)
	}
}

func TestAPeerCannotOverfillTheBoxEvenByReconnecting(t *testing.T) {
	b, admitted := New(), 0
	for range 5 {
		for b.Admit() {
			admitted++
		}
		b.Reconnect(ann)
	}
	if admitted != 2*protocol.MaxUnread {
		t.Errorf("it holds %d messages", admitted)
	}
	b.TakeAll()
	b.Admit()
	b.TakeAll()
	wantOutgoing(t, b, &protocol.UserAck{Count: 1})
}
