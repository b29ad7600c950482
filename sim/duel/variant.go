package duel

import (
	"fmt"
	"strings"

	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/internal/flat"
)

// A Variant is a named change to the rules. [Step] knows nothing of it.
type Variant uint8

// The variants.
const (
	Standard Variant = iota
	OneHit
	LastBullet
	Pinball
	Barrage
	Ice
	Squeeze
	// Shuffle stands for any of the others. See [Wish].
	Shuffle
)

func (v Variant) String() string {
	return flat.Name(v, "standard", "one-hit", "last-bullet", "pinball", "barrage", "ice", "squeeze", "shuffle")
}

// ParseVariant returns the variant that has the given name.
func ParseVariant(name string) (Variant, error) {
	var names []string
	for v := range Shuffle + 1 {
		if name == v.String() {
			return v, nil
		}
		names = append(names, v.String())
	}
	return Standard, fmt.Errorf("no variant is called %q; choose from %s", name, strings.Join(names, ", "))
}

// Apply changes rules to the variant's.
func (v Variant) Apply(r *Rules) {
	switch v {
	case OneHit:
		r.HP = 1
	case LastBullet:
		r.HP, r.Ammo, r.MaxAmmo, r.Refill, r.RegainTicks = 2, 1, 2, 0, 6*second
	case Pinball:
		r.Extras |= ManyBounces
		r.BulletTicks, r.BounceTicks = 4*second, 4*second
	case Barrage:
		r.HP, r.Ammo, r.MaxAmmo, r.RegainTicks = 5, 6, 8, second/4
		r.BulletSpeed, r.CooldownTicks = 8*fixed.One, 14
	case Ice:
		r.Speed, r.Friction, r.Knockback = 9*fixed.One, 2*fixed.One, 16*fixed.One
	case Squeeze:
		r.CloseTicks, r.RoundTicks = 2*second, 22*second
	}
}

// VariantOf returns the variant that rules are of: the one that would not change them.
func VariantOf(r *Rules) Variant {
	for v := OneHit; v < Shuffle; v++ {
		changed := *r
		if v.Apply(&changed); changed == *r {
			return v
		}
	}
	return Standard
}
