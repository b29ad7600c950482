package clip

import "time"

// giveWay comes between frames. A browser delivers no datagram and no key until every goroutine is asleep.
func giveWay() { time.Sleep(4 * time.Millisecond) }
