package relay

// Interest returns the readiness that each socket of p must be watched for: 1
// if a read waits on it, and 2 if a write, a FIN or the dial does.
func Interest(p Pair, c int) (client, upstream uint32) {
	waiting := func(op Op, reverse bool) bool { return Cut{op, reverse}.Waiting(p, c) }
	if waiting(Read, false) {
		client += 1
	}
	if waiting(Write, true) || waiting(Shutdown, true) {
		client += 2
	}
	if waiting(Read, true) {
		upstream += 1
	}
	if waiting(Write, false) || waiting(Shutdown, false) || !p.Connected {
		upstream += 2
	}
	return client, upstream
}
