package core

// A Direction is one half of a pair: bytes Head to Tail of its region have been
// read from the source and not yet written to the destination.
//
// Its operations are total. They report false, and change nothing, on a state
// or a count that is not allowed.
type Direction struct {
	Head, Tail int
	EOF        bool // the source has ended
	FIN        bool // the destination has been told so
}

// Valid reports whether d can describe a region of the given capacity.
func (d Direction) Valid(capacity int) bool {
	inRegion := 0 <= d.Head && d.Head <= d.Tail && d.Tail <= capacity
	return inRegion && (!d.FIN || d.EOF && !d.holdsBytes())
}

func (d Direction) holdsBytes() bool { return d.Head < d.Tail }

func (d Direction) hasRoom(capacity int) bool { return !d.EOF && d.Tail < capacity }

func (d Direction) needsFIN() bool { return d.EOF && !d.holdsBytes() && !d.FIN }

// Fill records a read of n bytes. Zero is the end of the source.
func (d *Direction) Fill(n, capacity int) bool {
	if !d.Valid(capacity) || !d.hasRoom(capacity) || n < 0 || n > capacity-d.Tail {
		return false
	}
	d.EOF = n == 0
	d.Tail += n
	return true
}

// Consume records a write of n bytes. An emptied queue starts over at the
// front of its region.
func (d *Direction) Consume(n, capacity int) bool {
	if !d.Valid(capacity) || n < 1 || n > d.Tail-d.Head {
		return false
	}
	d.Head += n
	if d.Head == d.Tail {
		d.Head, d.Tail = 0, 0
	}
	return true
}

// Finish records that the destination was shut down for writing.
func (d *Direction) Finish(capacity int) bool {
	if !d.Valid(capacity) || !d.needsFIN() {
		return false
	}
	d.FIN = true
	return true
}
