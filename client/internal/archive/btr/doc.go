// Package btr reads a .btr: a replay of Classic or Ricochet that release 0.1 or 0.2 stored. New matches
// are recorded by p2p/record. The package owns no file, clock or goroutine, and no bytes may make it panic.
//
// A replay is one side's account of a match: both players' confirmed inputs, that side's hash
// of every tick, and its evidence of any desync, which is the states that it had just before.
//
// # Framing
//
// Numbers are little-endian, and a CRC is CRC-32 (IEEE). A text is a length byte and then UTF-8.
//
//	preamble: | 89 42 54 52 0D 0A 1A 0A | format (2) = 1 | rules (2) = 1 | CRC of those (4) |
//	record:   | kind (1) | length (2) | check (2) | payload | CRC of all before it (4) |
//
// The check is the low half of the CRC of kind and length, so that a damaged length cannot pass for a cut.
//
// # Records
//
// The header comes first and the end last. The current tick starts as that of the header's state,
// which may be from the middle of a match. Kinds from 129 up are skipped.
//
//	1   header     match id u64; start i64, in Unix milliseconds; seat u8; two names and a version, each a text; a state
//	2   ticks      the current tick plus one, i32; for each tick, two inputs u8 and the low half of its hash u32
//	3   keyframe   the state at the current tick
//	4   desync     the tick whose hashes differed, i32; up to 64 earlier states, oldest first
//	5   resync     the snapshot's tick i32; source u8, 0 relay or 1 host; who was wrong u8, bit 0 the relay; a state
//	6   end        the reason, a text
//	128 unvouched  nothing; the state before it was taken on the other player's word alone
//
// A resync sets the current tick to its state's, which is never later, and ticks that are recorded again replace
// the earlier ones. Its state and the header's must be valid. Keyframes and desync states are what that side had,
// however wrong. An input's bits, from the lowest, are left, right, down, up, fire and aim lock.
//
// # States
//
// A state is the fields of classic.State in order, with no padding: 584 bytes, whose hash is their 64-bit XXH3.
//
//	0    maze seed, tick, round, score, phase timer, phase, round winner
//	32   classic.Rules
//	96   maze.Grid: 32 rows of wall bits, width, height, spawns
//	232  two classic.Player
//	296  twelve classic.Bullet; a free slot is all zero
//
// A file that stops early, or ends in under 64 KiB of zeros, is truncated, and the part before still plays.
package btr
