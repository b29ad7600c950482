package p2p

import "log/slog"

// The log names kinds, reasons and numbers. It never has a code, a key, an
// address, a name or the text of a message, so that it can be sent to anyone.

func (l *lifecycle) logEvent(event Event) {
	switch e := event.(type) {
	case Rendezvous:
		l.log.Info("rendezvous", "stage", string(e.Stage))
	case PathChanged:
		l.log.Info("path", "path", string(e.Path))
	case Interrupted:
		l.log.Info("interrupted", "tick", int(e.Tick))
	case Resumed:
		l.log.Info("resumed", "tick", int(e.Tick))
	case Desync:
		l.log.Warn("desync", "tick", int(e.Tick), "noticed", int(e.Noticed))
	case Resync:
		l.log.Info("repair", "tick", int(e.Tick), "source", string(e.Source), slog.Any("wrong", e.Wrong))
	case Vacated:
		l.log.Info("vacated", "reason", string(e.Reason))
	case Notice:
		l.log.Info("notice", "reason", string(e.Reason))
	case *Failure:
		l.log.Error("failure", "reason", string(e.Reason))
	}
}
