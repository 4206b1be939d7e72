// Package policy reads a workspace's .toolgate/policy.toml.
package policy

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/internal/nofollow"
	"github.com/checkrelay/checkrelay/impl/tool"
)

// Path is where the policy is, from the workspace's root.
const Path = ".toolgate/policy.toml"

const maxBytes = 1 << 20

// Template is a commented policy file that spells out the defaults.
//
//go:embed template.toml
var Template string

// A Policy is the file's content over the defaults.
type Policy struct {
	Hide      []string `toml:"hide"` // on top of the gate's defaults
	Write     []string `toml:"write"`
	Env       []string `toml:"env"`
	Trust     Match    `toml:"trust"`
	Deny      Match    `toml:"deny"`
	Exec      Exec     `toml:"exec"`
	Approvals struct {
		ExpireMinutes int `toml:"expire_minutes"`
	} `toml:"approvals"`
}

// Match is [tool.Match] as the file spells it.
type Match struct {
	Risks    []tool.Risk `toml:"risks"`
	Tools    []string    `toml:"tools"`
	Commands [][]string  `toml:"commands"`
}

// Exec holds the settings of the exec tool.
type Exec struct {
	Commands            []string `toml:"commands"`
	TimeoutMS           int      `toml:"timeout_ms"`
	MaxTimeoutMS        int      `toml:"max_timeout_ms"`
	MaxOutputBytes      int      `toml:"max_output_bytes"`
	Readable            []string `toml:"readable"`
	AllowTrackedSecrets bool     `toml:"allow_tracked_secrets"`
}

// Default returns the policy of a workspace that has no file.
func Default() Policy {
	p := Policy{
		Write: []string{"."},
		Env: []string{"PATH", "HOME", "USER", "LANG", "LC_*", "TZ", "GOROOT", "GOPATH", "GOMODCACHE", "GOFLAGS", "GOTOOLCHAIN",
			"CGO_ENABLED", "VIRTUAL_ENV", "SYSTEMROOT", "PATHEXT", "USERPROFILE", "LOCALAPPDATA"},
		Exec: Exec{
			Commands:       []string{"git", "go", "node", "npm", "python", "python3"},
			TimeoutMS:      10_000,
			MaxTimeoutMS:   30_000,
			MaxOutputBytes: 512_000,
			Readable:       []string{"~/go/pkg/mod", "$GOPATH/pkg/mod", "$GOMODCACHE", "$GOROOT", "~/sdk", "~/.nvm/versions", "~/.pyenv"},
		},
	}
	p.Approvals.ExpireMinutes = 15
	return p
}

// Load reads the policy of the workspace at root. It follows no link: a policy
// that lived in an open place could be rewritten by the agent that it binds.
func Load(root string) (Policy, error) {
	tree, err := nofollow.OpenTree(root)
	if err != nil {
		return Policy{}, unreadable(err)
	}
	defer tree.Close()
	file, _, err := tree.Open(Path)
	if errors.Is(err, fs.ErrNotExist) {
		return Default(), nil
	}
	if err != nil {
		return Policy{}, unreadable(err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err != nil {
		return Policy{}, unreadable(err)
	}
	return Parse(text)
}

func unreadable(err error) error {
	return fault.New(fault.ConfigInvalid, "read the policy", Path+": "+nofollow.Reason(err),
		"make it a readable, regular file in a real folder")
}

// Parse reads the text of a policy file.
func Parse(text []byte) (Policy, error) {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	switch {
	case len(text) > maxBytes:
		return Policy{}, invalid(0, fmt.Sprintf("it is over the limit of %d bytes", maxBytes))
	case !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0:
		return Policy{}, invalid(0, "it is not UTF-8, which TOML must be; save it as UTF-8")
	}
	p := Default()
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&p)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return Policy{}, invalid(line, fmt.Sprintf("unknown key %q", strings.Join(unknown.Errors[0].Key(), ".")))
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return Policy{}, invalid(line, describe(syntax, text))
	}
	if err != nil {
		return Policy{}, invalid(0, strings.TrimPrefix(err.Error(), "toml: "))
	}
	// The decoder ignores case, so HIDE would silently replace the list under hide.
	for _, key := range keys(text) {
		if key.name != strings.ToLower(key.name) {
			return Policy{}, invalid(lineAt(text, key.at), fmt.Sprintf("unknown key %q: keys are in lower case", key.name))
		}
	}
	p.tidy()
	if bad := p.check(); bad != nil {
		return Policy{}, invalid(lineOf(text, bad.key, bad.index), bad.key+": "+bad.why)
	}
	return p, nil
}

func invalid(line int, why string) error {
	place := Path
	if line > 0 {
		place = fmt.Sprintf("%s:%d", Path, line)
	}
	return fault.New(fault.ConfigInvalid, "read the policy", place+": "+why,
		"correct the file; `toolgate init --print` shows every setting")
}
