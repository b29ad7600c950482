package webport

import (
	"context"
	"net/http"
	"slices"

	"golang.org/x/time/rate"
)

const (
	// pageBytesPerSecond is for all callers together: three pages a second, on 100 Mbit/s of the line that the matches need too.
	pageBytesPerSecond = 12_500_000
	// pagePiece is the most that one caller writes before another's turn, and the least that a request counts for.
	pagePiece = 16 << 10
)

func (p *Port) servePage(w http.ResponseWriter, r *http.Request) {
	if p.admit(w, r) != nil && p.pages.WaitN(r.Context(), pagePiece) == nil {
		p.cfg.Page.ServeHTTP(paced{w, r.Context(), p.pages}, r)
	}
}

// paced is an answer that is written no faster than an allowance.
type paced struct {
	http.ResponseWriter
	ctx       context.Context
	allowance *rate.Limiter
}

func (w paced) Write(data []byte) (written int, err error) {
	for piece := range slices.Chunk(data, pagePiece) {
		if err = w.allowance.WaitN(w.ctx, len(piece)); err != nil {
			return written, err
		}
		n, err := w.ResponseWriter.Write(piece)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}
