package tool

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/checkrelay/checkrelay/impl/tool/core"
)

// Rules are the part of a policy that the pipeline applies. The zero Rules allow
// reads, ask before writes and commands, and deny the network.
type Rules struct {
	Trust Match    // runs without asking
	Deny  Match    // never runs, even if trusted
	Write Domain   // where a Write may touch files
	Env   []string // the variables that tools see; "LC_*" names all that start so
}

// A Match selects the calls that fit any one of its entries.
type Match struct {
	Risks    []Risk
	Tools    []string
	Commands [][]string // prefixes of a plan's Command, word for word
}

// find describes the first entry that the call fits, or returns "".
func (m Match) find(spec *Spec, command []string) string {
	if slices.Contains(m.Risks, spec.Risk) {
		return fmt.Sprintf("the risk %q", spec.Risk)
	}
	if slices.Contains(m.Tools, spec.Name) {
		return fmt.Sprintf("the tool %q", spec.Name)
	}
	for _, prefix := range m.Commands {
		if len(prefix) > 0 && len(prefix) <= len(command) && slices.Equal(prefix, command[:len(prefix)]) {
			return fmt.Sprintf("commands that start with %q", prefix)
		}
	}
	return ""
}

func (r Rules) facts(spec *Spec, command []string) core.Facts {
	return core.Facts{
		Risk:      spec.Risk,
		Denied:    r.Deny.find(spec, command) != "",
		Trusted:   r.Trust.find(spec, command) != "",
		AlwaysAsk: spec.Profile.AlwaysAsk,
	}
}

// environment is never nil, which os/exec would take for "inherit everything".
func (r Rules) environment() []string {
	kept := []string{}
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if slices.ContainsFunc(r.Env, func(allowed string) bool {
			name := name
			if runtime.GOOS == "windows" {
				name, allowed = strings.ToUpper(name), strings.ToUpper(allowed)
			}
			prefix, open := strings.CutSuffix(allowed, "*")
			return name == allowed || open && strings.HasPrefix(name, prefix)
		}) {
			kept = append(kept, variable)
		}
	}
	return kept
}
