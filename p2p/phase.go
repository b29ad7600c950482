package p2p

import (
	"slices"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// This file says all that a seat does: its phases, what moves it from one to
// the next, its duties in each, and the messages that count in each. The stage
// files say how. docs/architecture.md draws the phases.

// phase is how far a seat has got.
type phase string

const (
	// preparing has no route yet. Only a Conn shows it, while the code is stretched and names are resolved.
	preparing phase = "preparing"
	// entering is knocking at the relay, or at the host that runs one.
	entering phase = "entering"
	// waiting has a place in the room, and nobody to play with.
	waiting phase = "waiting"
	// inLobby has greeted a player in a lobby, and waits for the host to start the first match.
	inLobby phase = "lobby"
	// dealing has greeted a player who is in no match. The host sends the set-up, or a match that it has recovered.
	dealing phase = "dealing"
	// awaitingHandover has greeted a player who is in a match, and will hand it over.
	awaitingHandover phase = "awaiting handover"
	// checkingHandover has the handover, and waits for its state if that was too large to come with it.
	checkingHandover phase = "checking handover"
	// recovering is a host who has lost the match, and greeted a guest who has too. It asks the relay for it.
	recovering phase = "recovering"
	// starting has a match, and counts down to its first tick.
	starting phase = "starting"
	// playing plays, through any interruption or repair.
	playing phase = "playing"
	// finished has a result, and stays for a rematch.
	finished phase = "finished"
	// dismissing is a host who stays. It says goodbye to its guest, and then waits for another.
	dismissing phase = "dismissing"
	// seeingOff is dismissing after a result. The last inputs still go out, since others may be waiting for them.
	seeingOff phase = "seeing off"
	// leaving says goodbye to the other player.
	leaving phase = "leaving"
	// lingering is leaving after a result. The other player, the referee and
	// spectators may all be waiting for the last inputs, so those still go out.
	lingering phase = "lingering"
	// closing has left the room, and lets those who use a relay in this process leave too.
	closing phase = "closing"
	// done has nothing more to do.
	done phase = "done"

	// watching is where a spectator begins, and stays until it leaves.
	watching phase = "watching"
)

// The groups of phases.
var (
	// beforeMatch is in the room, with no match yet.
	beforeMatch = []phase{waiting, inLobby, dealing, awaitingHandover, checkingHandover, recovering}
	// inMatch has a match, and is not leaving.
	inMatch = []phase{starting, playing, finished}
	// met has greeted the other player, or has a match with them, and is not leaving.
	met = slices.Concat([]phase{inLobby, dealing, awaitingHandover, checkingHandover, recovering}, inMatch)
	// reopening is between one guest and the next.
	reopening = []phase{dismissing, seeingOff}
	// inRoom is in the room, and is not leaving.
	inRoom = slices.Concat(beforeMatch, inMatch, reopening)
	// staying is not leaving.
	staying = append([]phase{entering}, inRoom...)
	// ticking has a match whose inputs still matter.
	ticking = []phase{starting, playing, finished, seeingOff, lingering}
	// parting says goodbye.
	parting = []phase{leaving, lingering}
	// linked may have a channel to the other player.
	linked = slices.Concat(inRoom, parting)
)

// cause is something that moves a seat to another phase.
type cause string

const (
	gotRoute      cause = "the route was ready"
	admitted      cause = "the relay gave a place"
	metNewcomer   cause = "a player in no match was greeted"
	metInLobby    cause = "a player in no match was greeted, and both have a lobby"
	hostStarted   cause = "the host ended the lobby"
	metSurvivor   cause = "a player in a match was greeted"
	bothLostMatch cause = "a guest who has also lost the match was greeted"
	gaveUpMatch   cause = "the relay does not have the match"
	lostPeer      cause = "the other player went, or began again"
	gotHandover   cause = "the handover came"
	setUp         cause = "a match was opened"
	begun         cause = "the first tick was due"
	decided       cause = "the result was certain"
	lostGuest     cause = "a host who stays lost its guest, or sent them away"
	quit          cause = "the player left, or a failure ended it"
	saidGoodbye   cause = "the goodbye arrived, or its time ran out"
	deserted      cause = "nobody needs this process's relay"
)

// moves lists every way in which a phase ends. In any other, a cause changes nothing.
var moves = []struct {
	from  []phase
	cause cause
	to    phase
}{
	{[]phase{preparing}, gotRoute, entering},
	{[]phase{preparing}, quit, done},
	{[]phase{entering}, admitted, waiting},
	{[]phase{waiting}, metNewcomer, dealing},
	{[]phase{waiting}, metInLobby, inLobby},
	{[]phase{inLobby}, hostStarted, dealing},
	{[]phase{waiting}, metSurvivor, awaitingHandover},
	{[]phase{waiting}, bothLostMatch, recovering},
	{[]phase{recovering}, gaveUpMatch, dealing},
	{[]phase{inLobby, dealing, awaitingHandover, checkingHandover, recovering}, lostPeer, waiting},
	{[]phase{awaitingHandover, inLobby, dealing}, gotHandover, checkingHandover},
	{[]phase{inLobby, dealing, checkingHandover, recovering, finished}, setUp, starting},
	{[]phase{starting}, begun, playing},
	{[]phase{playing}, decided, finished},
	{beforeMatch, lostGuest, dismissing},
	{[]phase{starting, playing}, lostGuest, dismissing},
	{[]phase{finished}, lostGuest, seeingOff},
	{reopening, saidGoodbye, waiting},
	{[]phase{entering, starting, playing, dismissing, watching}, quit, leaving},
	{beforeMatch, quit, leaving},
	{[]phase{finished, seeingOff}, quit, lingering},
	{parting, saidGoodbye, closing},
	{[]phase{closing}, deserted, done},
}

// after is the one transition function.
func (p phase) after(c cause) phase {
	for _, move := range moves {
		if move.cause == c && slices.Contains(move.from, p) {
			return move.to
		}
	}
	return p
}

// work does a turn's duties, in order. Each is for the phases beside it, so
// one that moves the seat on decides which of the rest still apply.
func (s *Seat[S, I]) work() {
	// Addresses, invites, the internet code and punching; then the place in the room.
	s.mayEnd(s.reachPeer, staying...)
	s.mayEnd(s.awaitEntry, entering)
	s.duty(s.keepPlace, inRoom...)
	s.duty(s.postPlayerList, inRoom...)

	// Getting a match, new or old.
	s.mayEnd(s.awaitPeer, waiting, dealing, awaitingHandover)
	s.mayEnd(s.keepLobby, inLobby)
	s.duty(s.updateWish, inLobby, finished)
	s.mayEnd(s.recoverMatch, recovering)
	s.mayEnd(s.dealAhead, waiting, inLobby, dealing)
	s.mayEnd(s.sendSetup, dealing)
	s.mayEnd(s.takeUpMatch, checkingHandover)
	s.mayEnd(s.countVotes, finished)

	// Playing it.
	s.duty(s.playTicks, ticking...)
	s.duty(s.weighPaths, met...)
	s.duty(s.tellPath, inLobby, playing, finished)
	s.mayEnd(s.repairDesyncs, inMatch...)
	s.duty(s.keepRejoinable, playing)
	s.duty(s.report, ticking...)
	s.mayEnd(s.checkLink, inLobby, starting, playing, finished)
	s.mayEnd(s.awaitDeparture, finished)
	s.mayEnd(s.awaitResult, starting, playing)

	// Sending the rest, and leaving.
	s.duty(s.sendMessages, linked...)
	s.duty(s.sendTransfer, met...)
	s.duty(s.stopReaching, parting...)
	s.duty(s.sayGoodbye, dismissing, seeingOff, leaving, lingering)
	s.duty(s.keepLink, entering)
	s.duty(s.keepLink, linked...)
	s.duty(s.reopenSeat, reopening...)
	s.duty(s.leaveRoom, parting...)
	s.duty(s.awaitDesertion, closing)
}

func (s *Seat[S, I]) duty(do func(), phases ...phase) {
	if s.in(phases...) {
		do()
	}
}

// mayEnd is a duty that can fail, and so end the seat.
func (s *Seat[S, I]) mayEnd(do func() *Failure, phases ...phase) {
	if s.in(phases...) {
		s.endOn(do())
	}
}

// guestsEnds are the reasons that concern one guest, and not the host or its room.
var guestsEnds = []Reason{
	PeerQuit, SentAway, Timeout, NoAnswer, MatchOver, VersionMismatch,
	InputsDiffer, DesyncPersists, BuildsDiffer, ProtocolViolated, Unvouched, StateTooLarge,
}

// endOn is where every failure goes. It makes the seat quit, or a host who stays only lose its guest.
func (s *Seat[S, I]) endOn(failure *Failure) {
	if failure == nil || s.in(reopening...) {
		return
	}
	if s.stays() && s.in(inRoom...) && slices.Contains(guestsEnds, failure.Reason) {
		s.partFromGuest(failure)
		return
	}
	s.lifecycle.endOn(failure)
}

// sender is who a message is from.
type sender uint8

const (
	theRelay sender = 1 << iota
	// aStranger has made a handshake, and thePeer has had their greeting accepted too.
	aStranger
	thePeer
)

// handler is what a seat does with one kind of message.
type handler[S any, I rollback.Input] struct {
	from sender
	// in is the phases in which it counts. In any other it is ignored, as one that is merely late or early may be.
	in   []phase
	hear func(s *Seat[S, I], message []byte) *Failure
	// strict says that no honest player who has been met sends it in any other. That ends the seat.
	strict bool
}

// handlers says who may send each kind of message, in which phases it counts, and what takes it.
// A method that takes a decoded message is wrapped: noted if it cannot end the seat, judged if
// it can, and needed if a malformed message ends the seat too.
func handlers[S any, I rollback.Input]() map[wire.Kind]handler[S, I] {
	type seat = Seat[S, I]
	return map[wire.Kind]handler[S, I]{
		protocol.KindForward:    {from: theRelay, in: linked, hear: (*seat).hearForward},
		protocol.KindAdmitted:   {from: theRelay, in: slices.Concat(staying, parting), hear: (*seat).hearAdmitted},
		protocol.KindRefused:    {from: theRelay, in: inRoom, hear: judged((*seat).hearRefusal)},
		protocol.KindTurnedAway: {from: theRelay, in: []phase{waiting}, hear: noted((*seat).hearTurnedAway)},
		protocol.KindAudience:   {from: theRelay, in: inRoom, hear: noted((*seat).hearAudience)},
		protocol.KindDealt:      {from: theRelay, in: inRoom, hear: noted((*seat).hearDealt)},
		protocol.KindCheckpoint: {from: theRelay, in: []phase{recovering}, hear: noted((*seat).hearCheckpoint)},
		protocol.KindStatus:     {from: theRelay, in: ticking, hear: noted((*seat).hearStatus)},
		protocol.KindRuling:     {from: theRelay, in: inMatch, hear: noted((*seat).hearRuling)},

		// Meeting and parting.
		protocol.KindGreeting:      {from: aStranger | thePeer, in: linked, hear: (*seat).hearGreeting},
		protocol.KindRendezvousKey: {from: thePeer, in: inRoom, hear: noted((*seat).hearRendezvousKey)},
		protocol.KindBye:           {from: aStranger | thePeer, in: linked, hear: judged((*seat).hearBye)},

		// Getting a match.
		protocol.KindGuestWish: {from: thePeer, in: met, hear: noted((*seat).hearGuestWish)},
		protocol.KindRematch:   {from: thePeer, in: inRoom, hear: noted((*seat).hearRematch)},
		protocol.KindSetup:     {from: thePeer, in: []phase{inLobby, dealing, finished}, strict: true, hear: needed((*seat).hearSetup)},
		protocol.KindHandover:  {from: thePeer, in: []phase{awaitingHandover, inLobby, dealing}, strict: true, hear: needed((*seat).hearHandover)},

		// Playing and repairing it.
		protocol.KindPayload:  {from: aStranger | thePeer, in: ticking, hear: (*seat).hearPayload},
		protocol.KindMismatch: {from: thePeer, in: []phase{starting, playing}, hear: judged((*seat).hearMismatch)},
		protocol.KindFresh:    {from: thePeer, in: []phase{starting, playing}, hear: noted((*seat).hearFresh)},

		// The programs' messages, and transfers of states too large for a message.
		protocol.KindPiece:       {from: thePeer, in: met, hear: (*seat).hearTransferFrame},
		protocol.KindReceipt:     {from: thePeer, in: inMatch, hear: (*seat).hearTransferFrame},
		protocol.KindUserMessage: {from: thePeer, in: met, hear: noted((*seat).hearUserMessage)},
		protocol.KindUserAck:     {from: thePeer, in: met, hear: noted((*seat).hearUserAck)},
	}
}

// hear takes one message, as the table above says.
func (s *Seat[S, I]) hear(from sender, message []byte) {
	kind := wire.KindOf(message)
	rule := s.handlers[kind]
	if maySend := rule.from&from != 0; !maySend {
		return
	}
	switch {
	case s.in(rule.in...):
		s.endOn(rule.hear(s, message))
	case rule.strict && s.in(met...):
		s.endOn(failf(ProtocolViolated, "the other player sent a set-up or a record of the match out of turn"))
	case kind == protocol.KindPayload:
		s.traffic.Dropped++
	}
}
