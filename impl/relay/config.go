package relay

import (
	"fmt"
	"math/bits"
	"runtime"
	"time"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/relay/core"
)

// A Config says what to relay, and within what limits. Start from [DefaultConfig].
type Config struct {
	Listen string // HOST:PORT; with no host, every interface; with port 0, any free port
	To     string // HOST:PORT; a name is resolved once, and its addresses are tried in order

	Slots          int           // connections relayed at once; further clients wait
	Loops          int           // event loops, each with its own share of the slots and one core at most
	RegionSize     int           // bytes queued in each direction; a power of two
	ConnectTimeout time.Duration // for each upstream address
	IdleTimeout    time.Duration // with no byte moved either way; zero is no limit
}

// Every loop wakes for each new client, so many of them cost more than they bring.
const (
	defaultLoops = 4
	maxLoops     = 64
)

// DefaultConfig returns the default limits, and no addresses.
func DefaultConfig() Config {
	return Config{
		Slots:          core.DefaultSlots,
		Loops:          min(runtime.GOMAXPROCS(0), defaultLoops),
		RegionSize:     1 << core.DefaultShift,
		ConnectTimeout: 10 * time.Second,
		IdleTimeout:    time.Hour,
	}
}

// plan checks the limits, and returns the geometry of each loop's table.
func (c Config) plan() ([]core.Geometry, core.Timeouts, error) {
	shift := bits.TrailingZeros(uint(c.RegionSize))
	whole, ok := core.NewGeometry(c.Slots, shift)
	var err error
	switch {
	case !ok || whole.Capacity() != c.RegionSize:
		err = invalid(
			fmt.Sprintf("%d slots with regions of %d bytes", c.Slots, c.RegionSize),
			fmt.Sprintf("use 1 to %d slots, and for the region a power of two up to %d, with 2*slots*region at most %d",
				core.MaxSlots, 1<<core.MaxShift, core.MaxBuffer))
	case c.Loops < 1 || c.Loops > maxLoops:
		err = invalid(fmt.Sprintf("%d loops", c.Loops), fmt.Sprintf("use 1 to %d", maxLoops))
	case c.ConnectTimeout <= 0:
		err = invalid("the connect timeout is "+c.ConnectTimeout.String(), "make it positive")
	case c.IdleTimeout < 0:
		err = invalid("the idle timeout is "+c.IdleTimeout.String(), "make it positive, or zero for no limit")
	}
	if err != nil {
		return nil, core.Timeouts{}, err
	}
	shares := make([]core.Geometry, min(c.Loops, c.Slots))
	for i := range shares {
		shares[i], _ = core.NewGeometry((c.Slots+i)/len(shares), shift) // a part of what was accepted
	}
	return shares, core.Timeouts{Connect: core.Time(c.ConnectTimeout), Idle: core.Time(c.IdleTimeout)}, nil
}

func invalid(subject, recovery string) error {
	return fault.New(fault.ConfigInvalid, "relay", subject, recovery)
}
