package gate

import (
	"fmt"
	"io/fs"

	"github.com/checkrelay/checkrelay/impl/fault"
)

// Access is what a [Bound] says of an address.
type Access uint8

// Only Open lets an address through, and it is not the zero value.
const (
	RulesUnreadable Access = iota
	Confidential
	Open
)

// A Verdict is an Access and, unless that is Open, its cause. The cause is
// shown to whoever asked, so it must not name or quote anything protected.
type Verdict struct {
	Access Access
	Cause  string
}

// A Bound says which addresses may be read.
type Bound func(Address) Verdict

// A Gate makes the decisions, knowing the world only through a Bound and a Disk.
type Gate struct {
	root  string
	bound Bound
	disk  Disk
}

// New returns the gate of the workspace at root, which must be a real path as
// disk spells it. For a folder on this machine, use [OpenWorkspace].
func New(root string, bound Bound, disk Disk) Gate { return Gate{root, bound, disk} }

// Judge returns addr if it is neither reserved nor closed by the bound, and
// fails with [fault.GateDenied] otherwise. The bound never sees a reserved address.
func (g Gate) Judge(addr Address) (Address, error) {
	if err := g.judge(addr, addr); err != nil {
		return Address{}, err
	}
	return addr, nil
}

// judge judges addr, but speaks only of asked: addr may be where a link led.
func (g Gate) judge(addr, asked Address) error {
	if IsReserved(addr.path) {
		return deny(Refusal{RuleReserved, addr.path}, asked.path,
			"a reserved place (.toolgate, .sprawling or .git)", "work on another path")
	}
	switch verdict := g.bound(addr); verdict.Access {
	case Open:
		return nil
	case Confidential:
		return deny(Refusal{RuleConfidential, addr.path}, asked.path,
			"a confidential place: "+verdict.Cause, "ask the workspace's owner for what you need from it")
	default:
		return deny(Refusal{RuleUnreadable, addr.path}, asked.path,
			"an area whose rules cannot be read: "+verdict.Cause, "ask the workspace's owner to repair the rules")
	}
}

func deny(why Refusal, asked, place, recovery string) error {
	return refuse(fault.GateDenied, why, fmt.Sprintf("%q leads to %s", asked, place), recovery)
}

// Admit is [Parse], then [Gate.Judge]. It looks at no link: follow it with [Gate.Land].
func (g Gate) Admit(asked string) (Address, error) {
	addr, err := Parse(asked)
	if err != nil {
		return Address{}, err
	}
	return g.Judge(addr)
}

// A Landing is a real location that the gate has judged. Only the gate makes one.
type Landing struct {
	address Address
	present bool
	by      *Gate // that of the Workspace that judged it, if one did
}

// Address returns the real address, which had no link in it when it was judged.
func (l Landing) Address() Address { return l.address }

// Present reports whether there was anything at the address when it was judged.
func (l Landing) Present() bool { return l.present }

// Land finds where addr really is and judges it again there, present or not, so
// that no answer tells what a closed place holds. A place outside the workspace
// is [fault.GateDenied]. An entry in an open place that will not resolve, such
// as a dangling link, is [fault.StorageFatal].
func (g Gate) Land(addr Address) (Landing, error) {
	found, err := g.locate(g.pathOf(addr))
	if err != nil {
		return Landing{}, err
	}
	spelling, inside := g.spell(found.Path)
	if !inside {
		return Landing{}, outside(addr.path, found.Path)
	}
	if spelling != "" && brokenRule(spelling) != "" {
		return Landing{}, deny(Refusal{RuleGrammar, spelling}, addr.path,
			"a name that is not a valid address", "ask the workspace's owner to rename it")
	}
	landed := Address{spelling}
	if err := g.judge(landed, addr); err != nil {
		return Landing{}, err
	}
	if found.Presence == Broken {
		return Landing{}, unresolved(addr.path, found)
	}
	return Landing{address: landed, present: found.Presence == Present}, nil
}

// Kind says what a tree walk does with an entry.
type Kind uint8

// The kinds.
const (
	Passed    Kind = iota // leave it
	File                  // read it
	Directory             // go into it
)

// Walked tells a tree walk what to do with the entry at addr, which the walk has
// judged and which its folder lists with the given mode, and returns its real
// address. A link to an open file is that File; no link is a Directory, so a
// walk cannot go round. An entry of an odd type is a File, which opening explains.
func (g Gate) Walked(addr Address, mode fs.FileMode) (Kind, Address, error) {
	if mode&fs.ModeSymlink == 0 {
		if mode.IsDir() {
			return Directory, addr, nil
		}
		return File, addr, nil
	}
	landing, err := g.Land(addr)
	if failure, ok := err.(*fault.Error); ok && failure.Code != fault.GateDenied { //nolint:errorlint // Land wraps nothing.
		return Passed, Address{}, err
	}
	if !landing.present || g.disk.IsDir(g.pathOf(landing.address)) {
		return Passed, Address{}, nil
	}
	return File, landing.address, nil
}
