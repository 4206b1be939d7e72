package gate

import (
	"path/filepath"
	"strings"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/prove"
)

// ProveRealLocation shows, for any bytes as a path, that only plain names are
// appended to the deepest ancestor that resolves.
func ProveRealLocation(p *prove.P) {
	p.Suggest("/a", "/", "/.", "/..")
	path := p.String("path", 0, maxPath)
	disk := drawDisk(p, path)
	found, err := gate.New("", nil, disk).RealLocation(path)
	want := worldOf("", nil, disk.model).Locate(path)

	p.Assert("asks_only_about_ancestors", !disk.strayed)
	switch {
	case !want.Known:
		p.Assert("only_plain_names_are_appended", hasCode(err, fault.GateDenied) && found == gate.Location{})
	case want.Broken:
		p.Assert("broken_entry_is_fatal", hasCode(err, fault.StorageFatal) && found == gate.Location{})
	default:
		presence := gate.Absent
		if want.Present {
			presence = gate.Present
		}
		p.Assert("location_agrees_with_model", err == nil && found.Path == want.Path && found.Presence == presence)
	}
}

// ProveWithin shows that an absolute path gets the spelling of its real location,
// and that nothing is judged on the way.
func ProveWithin(p *prove.P) {
	p.Suggest("/a", "/", "/..", "2")
	root, asked := p.String("root", 0, len(root)), p.String("asked", 0, maxPath)
	path := strings.TrimSuffix(asked, "/")
	rules, disk := drawRules(p, asked), drawDisk(p, path)
	spelling, err := gate.New(root, rules.bound, disk).Within(asked)

	p.Assert("within_judges_nothing", rules.questions == 0)
	if !filepath.IsAbs(asked) {
		p.Assert("relative_path_unchanged", err == nil && spelling == asked)
		return
	}
	world := worldOf(root, nil, disk.model)
	want, wantRefusal := world.Spell(world.Locate(path))
	p.Assert("within_agrees_with_model", refusalOf(err) == wantRefusal && spelling == want && !disk.strayed)
	p.Cover("root_is_the_empty_string", err == nil && spelling == "")
}
