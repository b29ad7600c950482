package job

import (
	"context"
	"time"
)

// Sleep waits so long, and reports false if ctx ends first.
func Sleep(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}
