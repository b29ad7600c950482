package thrift

import (
	"runtime"
	"testing"
)

func collectionsForcedBy(work func()) uint32 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.NumForcedGC - before.NumForcedGC
}

func TestOnlyAProgramThatAsksHasItsGarbageCollected(t *testing.T) {
	if forced := collectionsForcedBy(MakeRoom); forced != 0 {
		t.Errorf("unasked, it forced %d collections", forced)
	}
	Enable()
	defer enabled.Store(false)
	if forced := collectionsForcedBy(MakeRoom); forced != 1 {
		t.Errorf("asked, it forced %d collections", forced)
	}
}
