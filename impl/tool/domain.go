package tool

import (
	"fmt"
	"slices"
	"strings"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
)

// A Domain is a list of addresses of files and folders, in which "." is the whole
// workspace. Nil is the whole workspace too, but an empty list holds nothing.
type Domain []string

// Contains reports whether addr is one of the domain's addresses or below one.
func (d Domain) Contains(addr gate.Address) bool {
	return d == nil || slices.ContainsFunc(d, func(root string) bool {
		return root == "." || root == addr.String() || strings.HasPrefix(addr.String(), root+"/")
	})
}

// CheckWrite fails with [fault.OutsideWriteDomain] unless d contains the real address addr.
func (d Domain) CheckWrite(addr gate.Address) error {
	if d.Contains(addr) {
		return nil
	}
	return fault.New(fault.OutsideWriteDomain, "write", fmt.Sprintf("%q is outside the write domain %q", addr, []string(d)),
		"write inside the domain, or ask the workspace's owner to widen it")
}

func (d Domain) check() error {
	for _, root := range d {
		if _, err := gate.Parse(root); err != nil && root != "." {
			return fmt.Errorf("%q is not an address, such as docs/notes", root)
		}
	}
	return nil
}
