package datagram

import "testing"

var greeting = []byte("hello")

func fill(o *Outbox, count int) {
	for range count {
		o.Add(Datagram{Data: greeting})
	}
}

func TestAnOutboxReusesItsMemory(t *testing.T) {
	var o Outbox
	allocations := testing.AllocsPerRun(10, func() {
		fill(&o, burst)
		o.Take()
	})
	if allocations != 0 {
		t.Errorf("each round allocates %v times", allocations)
	}
}

func TestAnOutboxHandsOverABurstWholeAndKeepsNoneOfItsMemory(t *testing.T) {
	var o Outbox
	fill(&o, 256)
	taken := o.Take()
	if len(taken) != 256 || string(taken[255].Data) != "hello" {
		t.Errorf("it gave %d datagrams", len(taken))
	}
	if kept := cap(o.queue) + cap(o.bytes); kept != 0 {
		t.Errorf("it keeps room for %d datagrams and %d bytes", cap(o.queue), cap(o.bytes))
	}
}
