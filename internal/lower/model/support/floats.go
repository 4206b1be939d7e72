package support

// FloatMin is min(x, y): NaN if either is, and -0 before +0.
func FloatMin(x, y float64) float64 {
	switch {
	case x < y:
		return x
	case y < x:
		return y
	case x == 0 && y == 0:
		return -(-x - y)
	case x == y:
		return x
	}
	return x + y
}

// FloatMax is max(x, y).
func FloatMax(x, y float64) float64 { return -FloatMin(-x, -y) }
