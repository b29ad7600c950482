package duel

func (s *State) ShotAim(seat int) Aim { return s.shotAim(seat) }
