// Package sharedappend has an append that writes into its caller's array.
package sharedappend

import (
	"bytes"

	"github.com/checkrelay/checkrelay/prove"
)

// Terminated returns the field with a newline after it.
func Terminated(field []byte) []byte {
	return append(field, '\n')
}

// ProveTerminated asks that a record stays as it is when its first field is terminated.
func ProveTerminated(p *prove.P) {
	record := p.Bytes("record", 0, 64)
	before := bytes.Clone(record)
	field := record[:p.Int("end", 0, len(record))]
	line := Terminated(field)
	p.AssertEqual("starts_with_field", line[:len(field)], before[:len(field)])
	p.AssertEqual("record_unchanged", record, before)
}
