package gate

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"github.com/pelletier/go-toml/v2"

	"github.com/checkrelay/checkrelay/impl/internal/nofollow"
)

const maxRulesBytes = 64 << 10

// verdict is the workspace's Bound.
func (w *Workspace) verdict(addr Address) Verdict {
	if _, hidden := w.Hides(addr.path); hidden {
		return Verdict{Confidential, "it matches one of the workspace's hide patterns"}
	}
	return w.AreaVerdict(addr.Area())
}

// AreaVerdict reads the rules of the named area, afresh each time. The name
// need not be a valid address.
func (w *Workspace) AreaVerdict(area string) Verdict {
	if area == "" || area == w.area {
		return Verdict{Access: Open}
	}
	folder := nativePath(w.root + "/" + area)
	if _, err := os.Lstat(folder + string(filepath.Separator) + ".toolgate"); isMissing(err) {
		return Verdict{Access: Open}
	}
	if _, err := os.Stat(folder); errors.Is(err, syscall.ELOOP) || errors.Is(err, syscall.ENAMETOOLONG) {
		return Verdict{Access: Open} // it is no folder, and Land will say so
	}
	text, err := readRules(folder)
	switch {
	case isMissing(err):
		return Verdict{Access: Open}
	case err != nil:
		return unreadable(nofollow.Reason(err))
	}
	return parseRules(text)
}

// readRules follows no link below the area: rules that live in an open place
// could be rewritten by the very reader that they bind.
func readRules(folder string) ([]byte, error) {
	tree, err := nofollow.OpenTree(folder)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	file, _, err := tree.Open(".toolgate/rules.toml")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxRulesBytes+1))
}

// parseRules never quotes the file, which is reserved.
func parseRules(text []byte) Verdict {
	if len(text) > maxRulesBytes {
		return unreadable(fmt.Sprintf("it is over %d bytes", maxRulesBytes))
	}
	if bytes.IndexByte(text, 0) >= 0 {
		return unreadable("it is UTF-16 or binary, and must be UTF-8")
	}
	const expected = ` is not UTF-8 TOML with the one setting "confidential = true" or "confidential = false"`
	var rules struct {
		Confidential bool `toml:"confidential"`
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&rules)
	if at, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := at.Position()
		return unreadable(fmt.Sprint("line ", line, expected))
	}
	// The decoder matches a field in any case, so a second spelling would overrule the first.
	var settings map[string]bool
	if err != nil || toml.Unmarshal(text, &settings) != nil || len(settings) > 1 {
		return unreadable("it" + expected)
	}
	if rules.Confidential {
		return Verdict{Confidential, "the area's .toolgate/rules.toml closes it"}
	}
	return Verdict{Access: Open}
}

func unreadable(why string) Verdict {
	return Verdict{RulesUnreadable, ".toolgate/rules.toml: " + why}
}
