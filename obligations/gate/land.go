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
	addr  gate.Address
	rules *rules
	disk  *disk
	gate  gate.Gate
	model model.World
}

func newScene(p *prove.P, addr gate.Address, disk *disk) scene {
	rules := drawRules(p, addr.String())
	return scene{addr, rules, disk, gate.New(root, rules.bound, disk), worldOf(root, rules.model, disk.model)}
}

func drawScene(p *prove.P) scene {
	p.Suggest("a", "a/b", root, root+"/a", root+"/b", root+"/.", root+"2")
	addr := drawAddress(p, maxAddress)
	return newScene(p, addr, drawDisk(p, pathOf(root, addr.String())))
}

// ProveLand shows that what lands is inside the workspace and was judged there,
// whichever of its ancestors are missing, broken or links.
func ProveLand(p *prove.P) {
	s := drawScene(p)
	landing, err := s.checkLand(p)

	landed := landing.Address().String()
	p.Cover("broken_entry_reported", hasCode(err, fault.StorageFatal))
	p.Cover("absent_behind_a_link", err == nil && !landing.Present() && landed != s.addr.String())
	p.Note("open_address_leads_to_confidential",
		s.rules.ofWritten == gate.Open && landing.Present() && s.rules.access(landed) == gate.Confidential)
}

// ProveLandPresent shows the same for longer real paths, behind one link
// that resolves.
func ProveLandPresent(p *prove.P) {
	suggestNames(p)
	p.Suggest(root+"/", root+"/a/", root+"/.git")
	addr, _ := gate.Parse("a/b")
	disk := &disk{path: pathOf(root, addr.String()), target: p.String("target", 0, maxLinkTarget)}
	disk.presence[len(disk.path)] = gate.Present
	_, err := newScene(p, addr, disk).checkLand(p)

	p.Cover("link_into_a_reserved_folder", causeOf(err).Rule == gate.RuleReserved)
}

func (s scene) checkLand(p *prove.P) (gate.Landing, error) {
	landing, err := s.gate.Land(s.addr)
	landed := landing.Address().String()
	place := s.model.Locate(s.disk.path)
	spelling, outside := s.model.Spell(place)

	// The model's Land, a step at a time: where the gate looked, then what it
	// said of that place. The solver is far slower on both at once.
	p.Assert("asks_only_about_ancestors", !s.disk.strayed && s.rules.questions <= 1)
	if outside != (model.Refusal{}) {
		p.Assert("outside_is_denied", refusalOf(err) == outside && s.rules.questions == 0)
	} else {
		looked := s.rules.lastAsked
		if s.rules.questions == 0 {
			looked = causeOf(err).At
		}
		p.Assert("place_agrees_with_model", looked == spelling)
		p.Assert("land_agrees_with_model", refusalOf(err) == s.model.JudgeLanded(looked, place))
	}
	if err != nil {
		p.Assert("refused_gives_no_landing", landing == gate.Landing{})
		return landing, err
	}
	p.Assert("judged_where_it_lands",
		s.rules.questions == 1 && s.rules.lastAsked == landed && s.rules.access(landed) == gate.Open && !gate.IsReserved(landed))
	p.Assert("present_as_the_disk_says", landing.Present() == (s.disk.presence[len(s.disk.path)] == gate.Present))
	if landing.Present() {
		// The second form is for a disk that ends the root's path with a slash.
		p.Assert("lands_inside_at_the_real_path", s.disk.target == pathOf(root, landed) || s.disk.target == root+"/"+landed)
	}
	return landing, nil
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
			s.disk.dirAsked == pathOf(root, at.String()))
	default:
		p.Assert("other_links_are_passed", kind == gate.Passed && at == gate.Address{} && err == nil)
	}
}
