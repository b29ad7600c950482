package pump

import (
	"encoding/binary"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

func TestAFullQueueKeepsTheNewestInOrderWithTheirTimes(t *testing.T) {
	var q queue
	for _, count := range []int{3, 5*maxWaiting + 7, maxWaiting} {
		for i := range count {
			q.add(time.Unix(int64(i), 0), datagram.Datagram{Data: binary.BigEndian.AppendUint32(nil, uint32(i))})
		}
		kept, next := 0, -1
		q.drain(func(times []time.Time, datagrams []datagram.Datagram) {
			for i, d := range datagrams {
				number := int(binary.BigEndian.Uint32(d.Data))
				if inTurn := kept == 0 || number == next; !inTurn || times[i].Unix() != int64(number) {
					t.Fatalf("got %d at %v, want %d", number, times[i], next)
				}
				kept, next = kept+1, number+1
			}
		})
		if next != count || kept > maxWaiting || kept < min(count, maxWaiting/2) {
			t.Errorf("of %d it kept %d, up to %d", count, kept, next)
		}
	}
}
