package classic

import (
	"cmp"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/internal/flat"
)

// RulesVersion names the logic of [Step] and the layout of [State]. Retuning
// [DefaultRules] does not change it, because a match carries its own [Rules].
const RulesVersion = 1

// Mode is a way to play.
type Mode uint8

// The modes.
const (
	// Classic bullets end at the first wall.
	Classic Mode = iota
	// Ricochet bullets bounce, and can then hit their owner.
	Ricochet
)

func (m Mode) String() string { return flat.Name(m, "classic", "ricochet") }

// Rules is every tunable of a match. Start from [DefaultRules]. Lengths are in
// cells and speeds in cells a second.
type Rules struct {
	Speed        fixed.Num // a player's top speed
	Friction     fixed.Num // how fast velocity eases toward the target, per second
	RestSpeed    fixed.Num // a coasting player slower than this stops
	HalfWidth    fixed.Num // half the side of a player's square
	CornerSlack  fixed.Num // a player who clips a corner by no more slides around it
	BulletRadius fixed.Num // half the side of a bullet's square
	BulletSpeed  fixed.Num
	Knockback    fixed.Num // the speed that a hit gives its victim

	// TickLimit, unless it is zero, makes the match last exactly this many
	// ticks, whatever the score.
	TickLimit int32

	HP     int16 // at the start of each round
	Damage int16 // per hit

	BulletTicks    uint16 // a bullet's life
	CooldownTicks  uint16 // from one shot to the next
	HitstunTicks   uint16 // without control, after a hit
	ImmunityTicks  uint16 // without damage, after a hit
	CountdownTicks uint16 // before the first round
	ReadyTicks     uint16 // before each later round
	RoundTicks     uint16 // after which the player with more HP takes the round
	PauseTicks     uint16 // after each round

	RoundsToWin uint16
	MaxRounds   uint16 // after which the leader wins, so that draws cannot go on for ever
	MaxBounces  uint16 // of one bullet, in Ricochet

	Mode    Mode
	Endless bool // the rounds keep coming, whatever the score
}

// DefaultRules returns the tuned rules of a mode.
func DefaultRules(mode Mode) Rules {
	return Rules{
		Speed:          fixed.One * 9 / 2,
		Friction:       fixed.One * 8,
		RestSpeed:      fixed.One / 20,
		HalfWidth:      fixed.One * 35 / 100,
		CornerSlack:    fixed.One * 40 / 100,
		BulletRadius:   fixed.One * 15 / 100,
		BulletSpeed:    fixed.One * 10,
		Knockback:      fixed.One * 3 / 2,
		HP:             100,
		Damage:         10,
		BulletTicks:    90,
		CooldownTicks:  26,
		HitstunTicks:   8,
		ImmunityTicks:  48,
		CountdownTicks: 3 * sim.TicksPerSecond,
		ReadyTicks:     sim.TicksPerSecond,
		RoundTicks:     60 * sim.TicksPerSecond,
		PauseTicks:     3 * sim.TicksPerSecond / 2,
		RoundsToWin:    3,
		MaxRounds:      9,
		MaxBounces:     3,
		Mode:           mode,
	}
}

// These limits are why nothing tunnels. In one tick a bullet and a player close
// by at most 0.6 cells, less than the 0.75 over which the smallest of each
// touch, and no single move is as long as a wall is thick.
const (
	maxPlayerSpeed  = 12 * fixed.One
	maxBulletSpeed  = 24 * fixed.One
	minHalfWidth    = fixed.One / 4
	maxHalfWidth    = fixed.One * 45 / 100
	minBulletRadius = fixed.One / 8
	maxBulletRadius = minHalfWidth
)

// Limits that only keep counters within their types.
const (
	maxTick    = 1<<31 - 1 // 414 days
	maxTimer   = 1<<16 - 1
	maxHP      = 10_000
	maxBounces = 1<<8 - 1
)

// Validate names the first rule that is outside the range that [Step] can play.
func (r *Rules) Validate() error {
	return cmp.Or(
		flat.Within("speed", r.Speed, fixed.One, maxPlayerSpeed),
		flat.Within("friction", r.Friction, fixed.One, sim.TicksPerSecond*fixed.One),
		flat.Within("rest_speed", r.RestSpeed, 0, fixed.One),
		flat.Within("half_width", r.HalfWidth, minHalfWidth, maxHalfWidth),
		flat.Within("corner_slack", r.CornerSlack, 0, fixed.One/2),
		flat.Within("bullet_radius", r.BulletRadius, minBulletRadius, maxBulletRadius),
		flat.Within("bullet_speed", r.BulletSpeed, fixed.One, maxBulletSpeed),
		flat.Within("knockback", r.Knockback, 0, maxPlayerSpeed),
		flat.Within("tick_limit", r.TickLimit, 0, maxTick),
		flat.Within("hp", r.HP, 1, maxHP),
		flat.Within("damage", r.Damage, 1, maxHP),
		flat.Within("bullet_ticks", r.BulletTicks, 1, maxTimer),
		flat.Within("cooldown_ticks", r.CooldownTicks, 1, maxTimer),
		flat.Within("countdown_ticks", r.CountdownTicks, 1, maxTimer),
		flat.Within("ready_ticks", r.ReadyTicks, 1, maxTimer),
		flat.Within("round_ticks", r.RoundTicks, 1, maxTimer),
		flat.Within("pause_ticks", r.PauseTicks, 1, maxTimer),
		flat.Within("rounds_to_win", r.RoundsToWin, 1, maxTimer),
		flat.Within("max_rounds", r.MaxRounds, 1, maxTimer),
		flat.Within("max_bounces", r.MaxBounces, 0, maxBounces),
		flat.Within("mode", r.Mode, Classic, Ricochet),
	)
}

// lastTick is the tick at which the match is over whatever the score.
func (r *Rules) lastTick() int32 {
	if r.TickLimit > 0 {
		return r.TickLimit
	}
	return maxTick
}
