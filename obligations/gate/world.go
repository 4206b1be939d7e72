// Package gate holds the obligations of the path gate. Each harness runs the
// real decisions of impl/gate in a world that it draws, next to model/gate.
package gate

import (
	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	model "github.com/checkrelay/checkrelay/model/gate"
	"github.com/checkrelay/checkrelay/prove"
)

// The bounds of the proofs, in bytes.
const (
	maxName    = 16 // a string given to the grammar, the reserved test, Judge or Admit
	maxRoot    = 2  // the workspace's real path
	maxAddress = 5  // an address given to Land or Walked: up to three segments
	maxTarget  = 6  // what an ancestor resolves to, beyond the root
	maxPath    = maxRoot + 1 + maxAddress
)

func suggestNames(p *prove.P) {
	p.Suggest("a", "b", "/", "/", "a/", ".", "..", " ", ":", `\`, "\t", "\x7f", "\u0085", "\u00a0", "\u3000", "\ufffd", "é",
		".git", ".GIT", "/.git", ".toolgate", ".toolGate", ".sprawling", ".\u017fprawling")
}

// drawAddress returns any address of up to maxLen bytes, or the root.
func drawAddress(p *prove.P, maxLen int) gate.Address {
	text := p.String("address", 0, maxLen)
	addr, err := gate.Parse(text)
	p.Assume(err == nil || text == "")
	return addr
}

// rules is any read bound, as far as a run can tell that asks about the written
// address and one other. It records the questions, so that harnesses can require that.
type rules struct {
	written            string
	ofWritten, ofOther gate.Access
	questions          int
	lastAsked          string
}

func drawRules(p *prove.P, written string) *rules {
	return &rules{written: written, ofWritten: drawAccess(p, "written"), ofOther: drawAccess(p, "other")}
}

// drawAccess includes the values that have no name.
func drawAccess(p *prove.P, name string) gate.Access {
	if p.Bool(name + "_open") {
		return gate.Open
	}
	return gate.Access(prove.Any[uint8](p, name+"_access"))
}

func (r *rules) access(address string) gate.Access {
	if address == r.written {
		return r.ofWritten
	}
	return r.ofOther
}

func (r *rules) bound(addr gate.Address) gate.Verdict {
	r.questions++
	r.lastAsked = addr.String()
	return gate.Verdict{Access: r.access(addr.String())}
}

func (r *rules) model(address string) (readable, open bool) {
	access := r.access(address)
	return access == gate.Open || access == gate.Confidential, access == gate.Open
}

// disk is any disk, as far as a run can tell that asks only about one path and
// its ancestors: each of them is absent, broken or resolves to anything at all,
// whatever the others do. It records any other question.
type disk struct {
	path     string
	answers  [maxPath + 1]gate.Location // by the ancestor's length
	strayed  bool
	isDir    bool
	dirAsked string
}

func drawDisk(p *prove.P, root, path string) *disk {
	d := &disk{path: path, isDir: p.Bool("is_dir")}
	for i := range d.answers {
		answer := gate.Location{Presence: gate.Presence(p.Int("presence", int(gate.Broken), int(gate.Present)))}
		if answer.Presence == gate.Present {
			answer.Path = p.String("target", 0, maxTarget)
			if p.Bool("after_root") {
				answer.Path = root + answer.Path
			}
		}
		d.answers[i] = answer
	}
	return d
}

func (d *disk) Resolve(path string) gate.Location {
	if n := len(path); n > len(d.path) || path != d.path[:n] || n < len(d.path) && d.path[n] != '/' {
		d.strayed = true
		return gate.Location{}
	}
	return d.answers[len(path)]
}

func (d *disk) IsDir(path string) bool {
	d.dirAsked = path
	return d.isDir
}

func (d *disk) model(path string) model.Entry {
	answer := d.answers[len(path)]
	return model.Entry{Exists: answer.Presence != gate.Absent, Resolves: answer.Presence == gate.Present, Real: answer.Path}
}

// untouchedDisk records whether it was asked anything.
type untouchedDisk struct{ touched bool }

func (d *untouchedDisk) Resolve(string) gate.Location {
	d.touched = true
	return gate.Location{}
}

func (d *untouchedDisk) IsDir(string) bool {
	d.touched = true
	return false
}

// pathOf returns the absolute path of an address.
func pathOf(root, address string) string {
	if address == "" {
		return root
	}
	return root + "/" + address
}

// refusalOf puts an error in the model's terms. One of another shape equals
// nothing that the model answers.
//
//nolint:errorlint // The gate promises these very types, not wrapped ones.
func refusalOf(err error) model.Refusal {
	if err == nil {
		return model.Refusal{}
	}
	failure, ok := err.(*fault.Error)
	if !ok {
		return model.Refusal{Code: "not a fault"}
	}
	why, _ := failure.Cause.(gate.Refusal)
	return model.Refusal{Code: string(failure.Code), Rule: string(why.Rule)}
}

func hasCode(err error, code fault.Code) bool { return refusalOf(err).Code == string(code) }
