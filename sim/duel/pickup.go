package duel

import (
	"math/bits"

	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/maze"
)

// nobody stands for a seat where there is none.
const nobody = -1

func (s *State) anyoneReaches(pos fixed.Vec) bool {
	return min(span(pos.Sub(s.Players[0].Pos)), span(pos.Sub(s.Players[1].Pos))) < s.Rules.Reach
}

// taker returns who gets a thing on the floor: of the players who want it and
// can reach it, the nearer. In a dead heat it stays where it is.
func (s *State) taker(pos fixed.Vec, wants [2]bool) int {
	var distances [2]fixed.Num
	for seat := range s.Players {
		distances[seat] = s.Rules.Reach
		if p := &s.Players[seat]; wants[seat] && p.HP > 0 {
			distances[seat] = min(span(pos.Sub(p.Pos)), s.Rules.Reach)
		}
	}
	switch {
	case distances[0] < distances[1]:
		return 0
	case distances[1] < distances[0]:
		return 1
	}
	return nobody
}

// collect gives each player a dropped bullet that they have reached: one a
// tick, and their own first.
func (s *State) collect(inReach slots) {
	wants := [2]bool{s.Players[0].Ammo < s.Rules.MaxAmmo, s.Players[1].Ammo < s.Rules.MaxAmmo}
	for seat := range s.Players {
		first := seat * slotsPerSeat
		for rest := bits.RotateLeft16(uint16(inReach), -first); rest != 0; rest &= rest - 1 {
			b := &s.Bullets[(first+bits.TrailingZeros16(rest))%len(s.Bullets)]
			if b.Status == Dropped && s.taker(b.Pos, wants) == seat {
				p := &s.Players[seat]
				p.Ammo, p.Last.Collect, *b = p.Ammo+1, s.Tick, Bullet{}
				break
			}
		}
	}
}

// stepPickup announces a pick-up, makes it appear, or gives it to whoever has reached it.
func (s *State) stepPickup() {
	pickup := &s.Pickup
	due := countDown(&pickup.Timer)
	switch {
	case due && pickup.Power == NoPower:
		s.announce()
	case due:
		pickup.Ready, pickup.Appeared = true, s.Tick
	case pickup.Ready:
		if seat := s.taker(pickup.Pos, [2]bool{true, true}); seat != nobody {
			s.empower(&s.Players[seat], pickup.Power)
			s.clearPickup()
		}
	}
}

func (s *State) empower(p *Player, power Power) {
	p.Last.Power = s.Tick
	if power == Shield {
		p.Shield = true
		return
	}
	p.Weapon, p.Charges = power, s.Rules.Charges
	p.Ammo = min(p.Ammo+s.Rules.Refill, s.Rules.MaxAmmo)
}

// clearPickup starts the wait for the next.
func (s *State) clearPickup() {
	s.Pickup = Pickup{Timer: s.Rules.PickupTicks, Count: s.Pickup.Count, Tilt: s.Pickup.Tilt}
}

// announce places the next power. They come in turn, from one that the seed picks.
func (s *State) announce() {
	pos, ok := s.fairPlace()
	if !ok {
		s.clearPickup()
		return
	}
	const powers = uint64(Breaker)
	last := s.Pickup
	s.Pickup = Pickup{
		Pos: pos, Power: Shield + Power((s.Seed%powers+uint64(last.Count))%powers),
		Announced: s.Tick, Timer: s.Rules.AnnounceTicks, Count: last.Count + 1, Tilt: -last.Tilt,
	}
}

// fairPlace returns the middle of a cell that is halfway along a shortest walk
// from one player to the other.
func (s *State) fairPlace() (fixed.Vec, bool) {
	var reached [2]cells
	for seat := range s.Players {
		under := s.cover(s.Players[seat].Pos, 1)
		reached[seat][under.top] = under.columns
		reached[seat][under.bottom] = under.columns
	}
	for {
		grew := [2]bool{s.spread(&reached[0]), s.spread(&reached[1])}
		if pos, ok := s.mostCentral(&reached); ok {
			return pos, true
		}
		if grew == [2]bool{} {
			return fixed.Vec{}, false
		}
	}
}

// spread adds the floor that is one step from a set, and reports whether there was any.
func (s *State) spread(set *cells) (grew bool) {
	above := uint32(0)
	for y := 1; y < int(s.Maze.Height)-1; y++ {
		row := set[y]
		set[y] = (row | row<<1 | row>>1 | above | set[y+1]) &^ s.Maze.Rows[y]
		grew, above = grew || set[y] != row, row
	}
	return grew
}

// mostCentral returns, of the cells that both have reached, the nearest to the centre.
func (s *State) mostCentral(reached *[2]cells) (best fixed.Vec, found bool) {
	bestDistance := fixed.Num(0)
	for y := range int(s.Maze.Height) {
		for both := reached[0][y] & reached[1][y]; both != 0; both &= both - 1 {
			pos := s.Centre(maze.Cell{X: int8(bits.TrailingZeros32(both)), Y: int8(y)})
			distance := pos.X.Abs() + pos.Y.Abs()
			// Cells come in reading order, so the tilt picks the first or the last of equals.
			winsTie := distance == bestDistance && s.Pickup.Tilt > 0
			if !found || distance < bestDistance || winsTie {
				best, bestDistance, found = pos, distance, true
			}
		}
	}
	return best, found
}
