// Package gate holds the obligations of the path gate. Each harness runs the
// real decisions of impl/gate in a world that it draws, next to model/gate.
package gate

import (
	"strings"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	model "github.com/checkrelay/checkrelay/model/gate"
	"github.com/checkrelay/checkrelay/prove"
)

// The bounds of the proofs, in bytes.
const (
	maxName    = 16 // a string given to the grammar, the reserved test, Judge or Admit
	maxPath    = 8  // a path given to RealLocation or Within
	maxAddress = 3  // an address given to Land or Walked
	maxTarget  = 5  // what an ancestor resolves to
	// maxLinkTarget is what the link resolves to in ProveLandPresent.
	maxLinkTarget = len(root + "/a/.toolgate")
)

// root is the workspace's real path in the proofs of Land and Walked.
const root = "/w"

// worldOf returns the model of a world. For the grammar and the reserved test it
// has the real functions, which ProveGrammar and ProveReserved show to equal the
// model's on all strings of up to maxName bytes. No harness has a longer one.
func worldOf(root string, rules model.Rules, disk func(string) model.Entry) model.World {
	return model.World{Root: root, Rules: rules, Disk: disk, Parses: parses, Reserved: gate.IsReserved}
}

func parses(text string) bool {
	_, err := gate.Parse(text)
	return err == nil
}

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
// its ancestors, and stops at the first that resolves. Each of them is absent,
// broken or resolves, whatever the others do. It records any other question.
type disk struct {
	path     string
	presence [maxPath + 1]gate.Presence // by the ancestor's length
	target   string                     // what an ancestor resolves to
	resolved bool
	strayed  bool
	isDir    bool
	dirAsked string
}

func drawDisk(p *prove.P, path string) *disk {
	d := &disk{path: path, target: p.String("target", 0, maxTarget), isDir: p.Bool("is_dir")}
	for i := range d.presence {
		d.presence[i] = gate.Presence(p.Int("presence", int(gate.Broken), int(gate.Present)))
	}
	return d
}

func (d *disk) Resolve(path string) gate.Location {
	n := len(path)
	if d.resolved || !strings.HasPrefix(d.path, path) || n < len(d.path) && d.path[n] != '/' {
		d.strayed = true
	}
	d.resolved = d.presence[n] == gate.Present
	if d.resolved {
		return gate.Location{Path: d.target, Presence: gate.Present}
	}
	return gate.Location{Presence: d.presence[n]}
}

func (d *disk) IsDir(path string) bool {
	d.dirAsked = path
	return d.isDir
}

func (d *disk) model(path string) model.Entry {
	presence := d.presence[len(path)]
	return model.Entry{Exists: presence != gate.Absent, Resolves: presence == gate.Present, Real: d.target}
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
func refusalOf(err error) model.Refusal {
	if err == nil {
		return model.Refusal{}
	}
	failure, ok := err.(*fault.Error) //nolint:errorlint // The gate wraps nothing.
	if !ok {
		return model.Refusal{Code: "not a fault"}
	}
	return model.Refusal{Code: string(failure.Code), Rule: string(causeOf(err).Rule)}
}

//nolint:errorlint // The gate wraps nothing.
func causeOf(err error) (why gate.Refusal) {
	if failure, ok := err.(*fault.Error); ok {
		why, _ = failure.Cause.(gate.Refusal)
	}
	return why
}

func hasCode(err error, code fault.Code) bool { return refusalOf(err).Code == string(code) }
