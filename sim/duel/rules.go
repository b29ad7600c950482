package duel

import (
	"cmp"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/internal/flat"
)

// RulesVersion names the logic of [Step] and the layout of [State]. Retuning
// [DefaultRules] does not change it, because a match carries its own [Rules].
const RulesVersion = 2

const second = sim.TicksPerSecond

// Rules is every tunable of a match. Start from [DefaultRules]. Lengths are in
// cells and speeds in cells a second.
type Rules struct {
	Speed        fixed.Num // a player's top speed on foot
	Friction     fixed.Num // how fast velocity eases toward the target, per second
	HalfWidth    fixed.Num // half the side of a player's square
	CornerSlack  uint16    // a player who clips a corner by no more 65536ths of a cell slides around it
	Extras       Extra
	Handicap     int8      // more HP: for Players[0] if it is positive, and for Players[1] if it is negative
	Reach        fixed.Num // how near a player's centre must come to pick something up
	DashSpeed    fixed.Num
	BulletRadius fixed.Num // half the side of a bullet's square
	BulletSpeed  fixed.Num
	BreakerSpeed fixed.Num // of a bullet that is a Breaker
	Knockback    fixed.Num // the speed that a hit gives its victim

	// TickLimit, unless it is zero, makes the match last exactly this many
	// ticks, whatever the score.
	TickLimit int32

	CountdownTicks uint16 // before the first round
	ReadyTicks     uint16 // before each later round
	PauseTicks     uint16 // after each round
	CloseTicks     uint16 // into a fight, the outermost ring turns deadly
	RoundTicks     uint16 // into a fight, the last ring does, and whoever is left falls
	WarnTicks      uint16 // from a ring's warning until it is deadly
	RegainTicks    uint16 // with no bullet, until a player is given one
	PickupTicks    uint16 // with no pick-up, until one is announced; zero for none at all
	AnnounceTicks  uint16 // from then until it appears
	RoundsToWin    uint16
	MaxRounds      uint16 // after which the leader wins, so that draws cannot go on for ever

	HP            uint8 // hits to a knock-out: 1 for one-hit kills
	ImmunityTicks uint8 // without damage, after a hit
	Ammo          uint8 // at the start of each round
	MaxAmmo       uint8 // that a player can hold
	Charges       uint8 // shots that a Triple or a Breaker lasts
	Refill        uint8 // bullets that one comes with
	Spread        uint8 // between the bullets of a Triple, in 64ths of a turn
	Assist        uint8 // the most that a keyboard's shot bends toward the enemy, in 64ths
	GraceTicks    uint8 // that a diagonal aim outlasts one of its keys

	TriggerTicks    uint8 // that a press of Fire waits for the gun to be ready
	ShotWindupTicks uint8
	CooldownTicks   uint8 // from one shot to the next
	BulletTicks     uint8 // the longest flight
	BounceTicks     uint8 // the longest flight after the bounce

	DashWindupTicks      uint8
	DashTicks            uint8
	CatchTicks           uint8 // at the start of a dash, in which it catches bullets
	DashCooldownTicks    uint8 // from one dash to the next
	HolsterTicks         uint8 // that a dash adds to the wait for the next shot, unless it catches
	BacktrackWindupTicks uint8
	UndoTicks            uint8 // a backtrack takes back a hit that is no older; zero for none

	Endless bool // the rounds keep coming, whatever the score
}

// Extra is a set of rules that can be switched on. The oldest stored matches have none.
type Extra uint8

// The extras.
const (
	// SafeRebound makes a bullet harmless to whoever fired it, for its first half second.
	SafeRebound Extra = 1 << iota
	// Exposure makes any bullet knock out a player who has backtracked in the last [ExposedTicks].
	Exposure
	// Concession lets a player give the match up, by an input that package modes has.
	Concession
	// ManyBounces lets a bullet bounce for as long as it flies.
	ManyBounces
	// BankBonus makes a bullet that has bounced take two HP from the enemy.
	BankBonus

	allExtras = 1<<iota - 1
)

const (
	// safeTicks is how long a shot takes to come back from a wall four cells away.
	safeTicks = second / 2
	// ExposedTicks is time for an enemy who is near the ghost to get there and fire.
	ExposedTicks = 2 * second
	// MaxHandicap is the most HP that one player can have over the other.
	MaxHandicap = 4
)

// Has reports whether an extra is switched on.
func (r *Rules) Has(extra Extra) bool { return r.Extras&extra != 0 }

// FullHP returns the HP that a player starts each round with.
func (r *Rules) FullHP(seat int) uint8 {
	return r.HP + uint8(max(0, [2]int8{r.Handicap, -r.Handicap}[seat]))
}

// DefaultRules returns the tuned rules.
func DefaultRules() Rules {
	return Rules{
		Speed:        fixed.One * 6,
		Friction:     fixed.One * 16,
		HalfWidth:    fixed.One * 35 / 100,
		CornerSlack:  uint16(fixed.One / 2),
		Extras:       SafeRebound | Exposure | Concession | BankBonus,
		Reach:        fixed.One * 3 / 4,
		DashSpeed:    fixed.One * 15,
		BulletRadius: fixed.One * 15 / 100,
		BulletSpeed:  fixed.One * 14,
		BreakerSpeed: fixed.One * 22,
		Knockback:    fixed.One * 6,

		CountdownTicks: 3 * second,
		ReadyTicks:     3 * second / 2,
		PauseTicks:     3 * second / 2,
		CloseTicks:     15 * second,
		RoundTicks:     35 * second,
		WarnTicks:      3 * second / 2,
		RegainTicks:    2 * second,
		PickupTicks:    5 * second,
		AnnounceTicks:  3 * second / 2,
		RoundsToWin:    5,
		MaxRounds:      15,

		HP:            3,
		ImmunityTicks: 30,
		Ammo:          3,
		MaxAmmo:       6,
		Charges:       2,
		Refill:        1,
		Spread:        2,
		Assist:        3,
		GraceTicks:    4,

		TriggerTicks:    6,
		ShotWindupTicks: 4,
		CooldownTicks:   30,
		BulletTicks:     90,
		BounceTicks:     24,

		DashWindupTicks:      2,
		DashTicks:            10,
		CatchTicks:           6,
		DashCooldownTicks:    50,
		HolsterTicks:         20,
		BacktrackWindupTicks: 12,
		UndoTicks:            GhostTicks + 12,
	}
}

// These limits are why nothing tunnels. In one tick a bullet and a player close
// by at most 0.7 cells, less than the 0.875 over which the smallest of each
// touch. Two players close by at most 0.6, less than their centres are ever
// apart. No single move is as long as a wall is thick.
const (
	maxPlayerSpeed  = 18 * fixed.One
	maxBulletSpeed  = 24 * fixed.One
	minHalfWidth    = fixed.One * 5 / 16
	maxHalfWidth    = fixed.One * 45 / 100
	minBulletRadius = fixed.One / 8
	maxBulletRadius = fixed.One / 4
)

// Limits that keep counters within their types, and on a screen.
const (
	maxTick       = 1<<31 - 1 // 414 days
	maxTimer      = 1<<16 - 1
	maxShortTimer = 1<<8 - 1
	maxCount      = 9
)

// Validate names the first rule that is outside the range that [Step] can play.
func (r *Rules) Validate() error {
	return cmp.Or(
		flat.Within("speed", r.Speed, fixed.One, maxPlayerSpeed),
		flat.Within("friction", r.Friction, fixed.One, second*fixed.One),
		flat.Within("half_width", r.HalfWidth, minHalfWidth, maxHalfWidth),
		flat.Within("corner_slack", fixed.Num(r.CornerSlack), 0, fixed.One/2),
		flat.Within("extras", r.Extras, 0, allExtras),
		flat.Within("handicap", r.Handicap, -MaxHandicap, MaxHandicap),
		flat.Within("reach", r.Reach, minHalfWidth, fixed.One),
		flat.Within("dash_speed", r.DashSpeed, fixed.One, maxPlayerSpeed),
		flat.Within("bullet_radius", r.BulletRadius, minBulletRadius, maxBulletRadius),
		flat.Within("bullet_speed", r.BulletSpeed, fixed.One, maxBulletSpeed),
		flat.Within("breaker_speed", r.BreakerSpeed, fixed.One, maxBulletSpeed),
		flat.Within("knockback", r.Knockback, 0, maxPlayerSpeed),
		flat.Within("tick_limit", r.TickLimit, 0, maxTick),
		flat.Within("countdown_ticks", r.CountdownTicks, 1, maxTimer),
		flat.Within("ready_ticks", r.ReadyTicks, 1, maxTimer),
		flat.Within("pause_ticks", r.PauseTicks, 1, maxTimer),
		flat.Within("round_ticks", r.RoundTicks, 1, maxTimer),
		flat.Within("close_ticks", r.CloseTicks, 1, r.RoundTicks),
		flat.Within("warn_ticks", r.WarnTicks, 0, r.CloseTicks-1),
		flat.Within("regain_ticks", r.RegainTicks, 1, maxTimer),
		flat.Within("announce_ticks", r.AnnounceTicks, 1, maxTimer),
		flat.Within("rounds_to_win", r.RoundsToWin, 1, maxTimer),
		flat.Within("max_rounds", r.MaxRounds, 1, maxTimer),
		flat.Within("hp", r.HP, 1, maxCount),
		flat.Within("max_ammo", r.MaxAmmo, 1, maxCount),
		flat.Within("ammo", r.Ammo, 0, r.MaxAmmo),
		flat.Within("charges", r.Charges, 1, maxCount),
		flat.Within("refill", r.Refill, 0, maxCount),
		flat.Within("spread", r.Spread, 1, eighthTurn),
		flat.Within("assist", r.Assist, 0, eighthTurn/2),
		flat.Within("trigger_ticks", r.TriggerTicks, 1, maxShortTimer),
		flat.Within("shot_windup_ticks", r.ShotWindupTicks, 1, maxShortTimer),
		flat.Within("cooldown_ticks", r.CooldownTicks, r.ShotWindupTicks, maxShortTimer),
		flat.Within("bullet_ticks", r.BulletTicks, 1, maxShortTimer),
		flat.Within("bounce_ticks", r.BounceTicks, 1, maxShortTimer),
		flat.Within("dash_windup_ticks", r.DashWindupTicks, 1, maxShortTimer),
		flat.Within("dash_ticks", r.DashTicks, 1, maxShortTimer),
		flat.Within("catch_ticks", r.CatchTicks, 0, r.DashTicks),
		flat.Within("holster_ticks", r.HolsterTicks, 0, maxShortTimer-r.CooldownTicks),
		flat.Within("backtrack_windup_ticks", r.BacktrackWindupTicks, 1, maxShortTimer),
	)
}

// lastTick is the tick at which the match is over whatever the score.
func (r *Rules) lastTick() int32 { return cmp.Or(r.TickLimit, maxTick) }
