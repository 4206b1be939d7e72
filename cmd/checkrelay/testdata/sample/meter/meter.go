// Package meter is the code that the command's tests prove things about.
package meter

// Midpoint returns the middle of lo..hi, which are not negative.
func Midpoint(lo, hi int32) int32 {
	return lo + (hi-lo)/2
}

// A Device gives readings.
type Device interface{ Read() int }

// Poll takes a reading if there is one.
func Poll(d Device, ready bool) int {
	if !ready {
		return 0
	}
	return d.Read()
}
