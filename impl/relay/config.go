package relay

import (
	"fmt"
	"math/bits"
	"time"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/relay/core"
)

// A Config says what to relay, and within what limits. Start from [DefaultConfig].
type Config struct {
	Listen string // HOST:PORT; with no host, every interface; with port 0, any free port
	To     string // HOST:PORT; a name is resolved once, and its addresses are tried in order

	Slots          int           // connections relayed at once; further clients wait
	RegionSize     int           // bytes queued in each direction; a power of two
	ConnectTimeout time.Duration // for each upstream address
	IdleTimeout    time.Duration // with no byte moved either way; zero is no limit
}

// DefaultConfig returns the default limits, and no addresses.
func DefaultConfig() Config {
	return Config{
		Slots:          core.DefaultSlots,
		RegionSize:     1 << core.DefaultShift,
		ConnectTimeout: 10 * time.Second,
		IdleTimeout:    time.Hour,
	}
}

func (c Config) geometry() (core.Geometry, error) {
	geometry, ok := core.NewGeometry(c.Slots, bits.TrailingZeros(uint(c.RegionSize)))
	if !ok || geometry.Capacity() != c.RegionSize {
		return core.Geometry{}, invalid(
			fmt.Sprintf("%d slots with regions of %d bytes", c.Slots, c.RegionSize),
			fmt.Sprintf("use 1 to %d slots, and for the region a power of two up to %d, with 2*slots*region at most %d",
				core.MaxSlots, 1<<core.MaxShift, core.MaxBuffer))
	}
	return geometry, nil
}

func (c Config) timeouts() (core.Timeouts, error) {
	switch {
	case c.ConnectTimeout <= 0:
		return core.Timeouts{}, invalid("the connect timeout is "+c.ConnectTimeout.String(), "make it positive")
	case c.IdleTimeout < 0:
		return core.Timeouts{}, invalid("the idle timeout is "+c.IdleTimeout.String(), "make it positive, or zero for no limit")
	}
	return core.Timeouts{Connect: core.Time(c.ConnectTimeout), Idle: core.Time(c.IdleTimeout)}, nil
}

func invalid(subject, recovery string) error {
	return fault.New(fault.ConfigInvalid, "relay", subject, recovery)
}
