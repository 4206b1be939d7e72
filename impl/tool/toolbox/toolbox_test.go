package toolbox_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/internal/testtree"
	"github.com/checkrelay/checkrelay/impl/tool/toolbox"
)

func TestStateBehindALinkIsRefused(t *testing.T) {
	for link, code := range map[string]fault.Code{
		".toolgate => open":              fault.ConfigInvalid,
		".toolgate/ledger => ../open":    fault.StorageFatal,
		".toolgate/approvals => ../open": fault.StorageFatal,
		".toolgate/cache => ../open":     fault.StorageFatal,
	} {
		root := testtree.Make(t, "open/", link)
		_, err := toolbox.Open(root, toolbox.Options{})
		if written, _ := os.ReadDir(filepath.Join(root, "open")); !errors.Is(err, code) || len(written) > 0 {
			t.Errorf("%s: %v; wrote %v", link, err, written)
		}
	}
}
