package model

// Harm is what hurt a player. No state records that, so it is worked out from two in a row.
type Harm struct {
	Cause Cause
	// Slot is that of the shot, if Seen. One from point-blank range is in flight in no world.
	Slot int
	Seen bool
}

// A Cause is a way to be hurt.
type Cause uint8

// The causes.
const (
	DirectShot Cause = iota
	BankShot
	OwnShot
	// Ambush is the enemy's shot at a player whom a backtrack has left exposed.
	Ambush
	Arena
)

// String names the cause, as a caption does.
func (c Cause) String() string {
	return [...]string{"DIRECT HIT", "BANK SHOT", "OWN BULLET", "HIT WHILE EXPOSED", "CLOSING ARENA"}[c]
}

// longestStep is how many cells a shot flies in a tick, at the highest speed that any rules allow.
const longestStep = 0.4

func harmTo(seat int, from, to *World) (harm Harm) {
	before, now, enemy := &from.Bodies[seat], &to.Bodies[seat], 1-seat
	if now.burned {
		return Harm{Cause: Arena}
	}
	harm.Slot, harm.Seen = shotInto(from, to, enemy, seat)
	touching := span(now.Pos, to.Bodies[enemy].Pos) <= 2*to.Rules.reach()+longestStep
	if pointBlank := touching && to.Bodies[enemy].Recoil == 1; !harm.Seen && !pointBlank {
		harm.Slot, harm.Seen = shotInto(from, to, seat, seat)
		harm.Cause = OwnShot
		return harm
	}
	bounced := harm.Seen && from.Shots[harm.Slot].Bounces > 0 || before.HP-now.HP > to.Rules.Damage
	if now.Exposed > 0 && now.HP <= 0 {
		harm.Cause = Ambush
	} else if bounced {
		harm.Cause = BankShot
	}
	return harm
}

// shotInto finds a shot of one seat's that has just ended at a player.
func shotInto(from, to *World, owner, victim int) (slot int, found bool) {
	for slot := range from.Shots {
		before, now := &from.Shots[slot], &to.Shots[slot]
		fliesOn := now.Is(before) && now.Status == Flying
		near := span(before.Pos, to.Bodies[victim].Pos) <= to.Rules.reach()+longestStep
		if before.Status == Flying && before.Owner == owner && !fliesOn && near {
			return slot, true
		}
	}
	return 0, false
}
