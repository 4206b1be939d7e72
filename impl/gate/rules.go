package gate

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/pelletier/go-toml/v2"

	"github.com/checkrelay/checkrelay/impl/internal/nofollow"
)

const (
	rulesFile     = ".toolgate/rules.toml"
	maxRulesBytes = 64 << 10
)

// boundWith returns the workspace's Bound, given a way to ask an area's rules.
func (w *Workspace) boundWith(areaVerdict func(area string) Verdict) Bound {
	return func(addr Address) Verdict {
		if _, hidden := w.Hides(addr.path); hidden {
			return Verdict{Confidential, "it matches one of the workspace's hide patterns"}
		}
		return areaVerdict(addr.Area())
	}
}

// gateForOnePath returns a gate that does not read the same area's rules twice
// in a row, as it would for a path that lands where it is written.
func (w *Workspace) gateForOnePath() Gate {
	lastArea, last := "", Verdict{Access: Open}
	return New(w.root, w.boundWith(func(area string) Verdict {
		if area != lastArea {
			lastArea, last = area, w.AreaVerdict(area)
		}
		return last
	}), w.disk)
}

// parsedRules spare the parser, never the read: a file's time does not show every change.
type parsedRules struct {
	text    []byte
	verdict Verdict
}

// AreaVerdict reads the rules of the named area, afresh each time. The name
// need not be a valid address.
func (w *Workspace) AreaVerdict(area string) Verdict {
	if area == "" || area == w.area {
		return Verdict{Access: Open}
	}
	text, err := readRules(w.tree, area+"/"+rulesFile)
	if err != nil && !isMissing(err) {
		text, err = readRulesThroughLink(nativePath(w.root + "/" + area))
	}
	switch {
	case isMissing(err):
		return Verdict{Access: Open}
	case err != nil:
		return unreadable(nofollow.Reason(err))
	}
	rules := w.lastRules.Load()
	if rules == nil || !bytes.Equal(rules.text, text) {
		rules = &parsedRules{text, parseRules(text)}
		w.lastRules.Store(rules)
	}
	return rules.verdict
}

// readRulesThroughLink allows the area itself to be a link.
func readRulesThroughLink(folder string) ([]byte, error) {
	tree, err := nofollow.OpenTree(folder)
	if err == nil {
		defer tree.Close()
		return readRules(tree, rulesFile)
	}
	if _, err := os.Stat(folder); errors.Is(err, syscall.ELOOP) || errors.Is(err, syscall.ENAMETOOLONG) {
		return nil, fs.ErrNotExist // it is no folder, and Land will say so
	}
	return nil, err
}

// readRules follows no link: rules that live in an open place could be
// rewritten by the very reader that they bind.
func readRules(tree *nofollow.Tree, name string) ([]byte, error) {
	file, _, err := tree.Open(name)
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
	return Verdict{RulesUnreadable, rulesFile + ": " + why}
}
