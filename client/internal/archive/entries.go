package archive

import (
	"bufio"
	"encoding/binary"
	"io"

	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/modes"
)

type (
	// Entries are a recording that is read once, from start to end. Its states are what
	// that side had, however wrong: vet one before it is stepped.
	Entries = record.Source[modes.State, modes.Input]
	// An Entry is one thing that they tell.
	Entry = record.Entry[modes.State, modes.Input]
)

// Read reads a recording in either format, in memory that does not grow with the file.
func Read(file io.Reader) (Entries, error) {
	in := bufio.NewReader(file)
	if !isRecording(in) {
		return readBTR(in)
	}
	return record.NewReader(lenientGame{}, in)
}

// lenientGame also decodes a state that the rules refuse, since that may be the evidence of a desync.
type lenientGame struct{ modes.Game }

func (g lenientGame) Decode(s *modes.State, data []byte) error {
	if g.Game.Decode(s, data) == nil {
		return nil
	}
	var fields any = &s.Classic
	if s.IsDuel = len(data) != classic.StateSize; s.IsDuel {
		fields = &s.Duel
	}
	_, err := binary.Decode(data, binary.LittleEndian, fields)
	return err
}
