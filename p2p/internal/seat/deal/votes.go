package deal

import "github.com/backtrack-game/backtrack/p2p/internal/protocol"

// Votes counts who wants a rematch. Each field is the match after which another is wanted.
type Votes struct {
	mine, told, theirs protocol.Match
}

// Cast is this player's vote.
func (v *Votes) Cast(after protocol.Match) { v.mine = after }

// Wants reports whether this player has voted.
func (v *Votes) Wants(after protocol.Match) bool { return v.mine == after }

// Tell returns this player's vote, if the other has yet to be sent it.
func (v *Votes) Tell() (vote protocol.Rematch, ok bool) {
	ok, v.told = v.told != v.mine, v.mine
	return protocol.Rematch{Match: v.mine}, ok
}

// Hear takes the other player's vote, and reports whether it is news.
func (v *Votes) Hear(vote protocol.Rematch) bool {
	news := vote.Match > v.theirs
	v.theirs = max(v.theirs, vote.Match)
	return news
}

// Agreed reports whether each player has been sent the other's vote.
func (v *Votes) Agreed(after protocol.Match) bool { return v.told == after && v.theirs == after }

// ForgetPeer is for a peer who has started afresh, and so has neither voted nor been told.
func (v *Votes) ForgetPeer() { v.told, v.theirs = 0, 0 }
