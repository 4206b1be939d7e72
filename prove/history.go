package prove

// A History is an immutable sequence of bytes, such as all that a socket has ever
// carried. In a proof it may have any length, even one that no int can hold, which
// is why it has no Len. The zero History is empty.
type History struct {
	_    [0]func() // histories are compared by AssertSame, not by ==
	data string
}

// History returns any history.
func (p *P) History(name string) History { return History{data: p.run().History(name)} }

// Append returns h followed by the bytes that b holds now.
func (h History) Append(b []byte) History { return History{data: h.data + string(b)} }

// AssertSame states the obligation that two histories are equal.
func (p *P) AssertSame(name string, got, want History) {
	p.run().AssertEqual(name, []byte(got.data), []byte(want.data))
}
