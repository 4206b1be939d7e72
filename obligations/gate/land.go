package gate

import (
	"io/fs"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	model "github.com/checkrelay/checkrelay/model/gate"
	"github.com/checkrelay/checkrelay/prove"
)

// A scene is an address, the world that it is looked up in, and that world's
// real gate and model.
type scene struct {
	root  string
	addr  gate.Address
	rules *rules
	disk  *disk
	gate  gate.Gate
	model model.World
}

func drawScene(p *prove.P) scene {
	p.Suggest("a", "/a", "/b", "a/b", "/.git", "/a.", "2")
	s := scene{root: p.String("root", 0, maxRoot), addr: drawAddress(p, maxAddress)}
	s.rules = drawRules(p, s.addr.String())
	s.disk = drawDisk(p, s.root, pathOf(s.root, s.addr.String()))
	s.gate = gate.New(s.root, s.rules.bound, s.disk)
	s.model = model.World{Root: s.root, Rules: s.rules.model, Disk: s.disk.model}
	return s
}

// ProveLand shows that what lands is inside the workspace, and was judged there.
func ProveLand(p *prove.P) {
	s := drawScene(p)
	landing, err := s.gate.Land(s.addr)
	landed := landing.Address().String()
	wantAddress, wantPresent, wantRefusal := s.model.Land(s.addr.String())

	p.Assert("land_agrees_with_model", refusalOf(err) == wantRefusal && landed == wantAddress && landing.Present() == wantPresent)
	p.Assert("asks_only_about_ancestors", !s.disk.strayed && s.rules.questions <= 1)
	if err != nil {
		p.Cover("broken_entry_reported", hasCode(err, fault.StorageFatal))
		return
	}
	onDisk := s.disk.answers[len(s.disk.path)]
	p.Assert("judged_where_it_lands",
		s.rules.questions == 1 && s.rules.lastAsked == landed && s.rules.access(landed) == gate.Open && !model.Reserved(landed))
	p.Assert("present_as_the_disk_says", landing.Present() == (onDisk.Presence == gate.Present))
	if landing.Present() {
		// The second form is for a disk that ends the root's path with a slash.
		p.Assert("lands_inside_at_the_real_path", onDisk.Path == pathOf(s.root, landed) || onDisk.Path == s.root+"/"+landed)
	}
	p.Cover("absent_behind_a_link", !landing.Present() && landed != s.addr.String())
	p.Note("open_address_leads_to_confidential", s.rules.ofWritten == gate.Open &&
		!model.Reserved(s.addr.String()) && landing.Present() && s.rules.access(landed) == gate.Confidential)
}

// ProveWalked shows that a walk enters no link, and reads one only where it lands.
func ProveWalked(p *prove.P) {
	s := drawScene(p)
	mode := fs.FileMode(prove.Any[uint32](p, "mode"))
	if p.Bool("link") {
		mode |= fs.ModeSymlink
	}
	kind, at, err := s.gate.Walked(s.addr, mode)

	if mode&fs.ModeSymlink == 0 {
		want := gate.File
		if mode&fs.ModeDir != 0 {
			want = gate.Directory
		}
		p.Assert("plain_entry_taken_on_one_look", kind == want && at == s.addr && err == nil && s.rules.questions == 0)
		return
	}
	// ProveLand shows what this answer means.
	landing, refused := s.gate.Land(s.addr)
	switch {
	case hasCode(refused, fault.StorageFatal):
		p.Assert("broken_link_is_reported", kind == gate.Passed && at == gate.Address{} && hasCode(err, fault.StorageFatal))
	case refused == nil && landing.Present() && !s.disk.isDir:
		p.Assert("link_to_a_file_is_that_file", kind == gate.File && at == landing.Address() && err == nil &&
			s.disk.dirAsked == pathOf(s.root, at.String()))
	default:
		p.Assert("other_links_are_passed", kind == gate.Passed && at == gate.Address{} && err == nil)
	}
}
