package checkout

import (
	"os"
	"path"
	"slices"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/claim"
	"github.com/checkrelay/checkrelay/internal/cut"
)

// Claims returns the claims of the loaded packages, not yet judged, and adds
// what it finds of their cuts to files.
func (c *Checkout) Claims(files *bundle.Draft) ([]bundle.Claim, error) {
	claims, err := claim.ReadAll(os.DirFS(c.Root), c.Packages)
	if err != nil {
		return nil, err
	}
	for i := range claims {
		if claims[i].Cuts != nil {
			c.examineCuts(&claims[i], files)
		}
	}
	return claims, nil
}

func (c *Checkout) examineCuts(claim *bundle.Claim, files *bundle.Draft) {
	i := slices.IndexFunc(c.Harnesses, func(h Harness) bool { return h.Package == claim.Package })
	if i < 0 {
		claim.Dangling = "its package has no harness"
		return
	}
	spec := cut.Spec{Packages: claim.Cuts.Packages, IO: claim.Cuts.IO, Functions: claim.Cuts.Functions}
	found, err := cut.Check(c.workspace, c.Harnesses[i].loaded, spec)
	if err != nil {
		claim.Dangling = err.Error()
		return
	}
	claim.Breaches = found.Breaches
	claim.CutFiles = map[string]string{}
	for _, one := range found.Cuts {
		name := path.Join("claims", bundle.FoldedSegment(claim.Name), bundle.FoldedSegment(one.Name), "cut.json")
		claim.CutFiles[one.Name] = files.Add(name, bundle.JSON(one))
	}
}
