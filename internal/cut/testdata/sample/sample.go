// Package sample has one cut that holds. The tests add code that breaks it.
package sample

import "github.com/checkrelay/checkrelay/prove"

type Disk interface{ Read() int }

func Step(d Disk, twice bool) int {
	if twice {
		return 2 * fetch(d)
	}
	// in the cut
	return func() int { return min(d.Read(), 1) }()
}

func fetch(d Disk) int { return d.Read() }

func Drive(d Disk) {
	for Step(d, true) > 0 {
	}
}

func ProveNothing(p *prove.P) {}

// outside the cut
