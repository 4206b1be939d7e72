package gate

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/checkrelay/checkrelay/impl/fault"
)

// An Entry is a name in a folder that the gate lets be seen.
type Entry struct {
	Name    string
	Kind    Kind    // Passed for a link to a folder, and with Err
	Landing Landing // where the entry really is, for Open or List
	Err     error   // why it cannot be opened: a broken link, or a name that is no address
}

// List returns the entries of the folder that landed, sorted by name. It leaves
// out what is reserved, hidden or confidential, and links that lead to such a
// place or out of the workspace. A walk that lists each [Directory] in turn asks
// an area's rules once, and again only where a link leads into it.
func (w *Workspace) List(folder Landing) ([]Entry, error) {
	file, info, err := w.open(folder)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if !info.IsDir() {
		return nil, fault.New(fault.InvalidArgs, "list", fmt.Sprintf("%q is not a folder", folder.address), "name a folder")
	}
	found, err := file.ReadDir(-1)
	if err != nil {
		return nil, openFailure(folder.address, err)
	}
	entries := make([]Entry, 0, len(found))
	for _, each := range found {
		if entry, visible := w.entry(folder.address, each.Name(), each.Type()); visible {
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries, nil
}

func (w *Workspace) entry(folder Address, name string, mode fs.FileMode) (entry Entry, visible bool) {
	path, isArea := folder.path+"/"+name, folder == Address{}
	if isArea {
		path = name
	}
	if _, hidden := w.Hides(path); hidden || IsReserved(name) {
		return Entry{}, false
	}
	if isArea && !mode.IsRegular() && w.AreaVerdict(name).Access != Open {
		return Entry{}, false
	}
	addr, err := Parse(path)
	if err != nil {
		return Entry{Name: name, Err: err}, true
	}
	kind, landed, err := w.Walked(addr, mode)
	switch {
	case err != nil:
		return Entry{Name: name, Err: err}, true
	case kind == Passed:
		// A link to an open folder is shown, though no walk enters it.
		landing, _ := w.Land(addr)
		return Entry{Name: name, Landing: landing}, landing.present
	}
	return Entry{Name: name, Kind: kind, Landing: Landing{landed, true, &w.Gate}}, true
}
