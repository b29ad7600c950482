package scene

// gunAim returns the angle at which a player's gun is drawn.
func (s *Scene) gunAim(seat int) float64 {
	if aim, ok := s.wantedAim(seat); ok {
		return aim
	}
	return s.pose.aim(s.frame.Worlds, seat)
}

// sightAim returns the angle of a player's sight, which is never shown turning.
func (s *Scene) sightAim(seat int) float64 {
	if aim, ok := s.wantedAim(seat); ok {
		return aim
	}
	return s.pose.world.Bodies[seat].Aim
}

// wantedAim is where a mouse or a stick points now. The simulation will have it
// after a tick and the input delay, along with any shot that is fired now.
func (s *Scene) wantedAim(seat int) (float64, bool) {
	return s.Intents[seat].Aim(s.frame.Worlds.Newest(), seat)
}
