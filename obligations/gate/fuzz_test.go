package gate

import (
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/checkrelay/checkrelay/impl/gate"
	model "github.com/checkrelay/checkrelay/model/gate"
)

// FuzzParse takes the grammar and the reserved test past the length that is proved.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"docs/notes.md", "a/../b", "lab/.SpRawling/x", "x\u3000/y", "\xc2\x85", "\ufffd/\xff", ".toolgate./.git"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		addr, err := gate.Parse(text)
		if (err == nil) != model.Parses(text) {
			t.Fatalf("Parse(%q) = %v, and the model disagrees", text, err)
		}
		if reserved := gate.IsReserved(text); reserved != model.Reserved(text) {
			t.Fatalf("IsReserved(%q) = %v, and the model disagrees", text, reserved)
		}
		if err == nil && (addr.String() != text || !fs.ValidPath(text) || filepath.ToSlash(filepath.Clean(text)) != text) {
			t.Fatalf("Parse(%q) = %q, which is not that clean, local path", text, addr)
		}
	})
}
