package webport

import (
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/time/rate"
)

func TestPagesAreWrittenWholeAndNoFasterThanTheirAllowance(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		answer, began := httptest.NewRecorder(), time.Now()
		n, err := paced{answer, t.Context(), rate.NewLimiter(pagePiece, pagePiece)}.Write(make([]byte, 5*pagePiece))
		if took := time.Since(began); n != 5*pagePiece || answer.Body.Len() != n || err != nil || took != 4*time.Second {
			t.Errorf("wrote %d bytes in %v, with %v", n, took, err)
		}
	})
}
