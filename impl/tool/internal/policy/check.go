package policy

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/tool"
)

const (
	dayMS          = 24 * 60 * 60 * 1000
	maxOutputBytes = 16 << 20
)

// A problem is a bad value: that of key, or the one at index in its list.
type problem struct {
	key   string
	index int
	why   string
}

func (p *Policy) tidy() {
	for i, path := range p.Write {
		if path != "/" {
			p.Write[i] = strings.TrimPrefix(strings.TrimSuffix(path, "/"), "./")
		}
	}
	if p.Write == nil {
		p.Write = []string{} // to a tool.Domain, nil would be everywhere
	}
	// Lowering the ceiling alone lowers the default with it.
	if p.Exec.TimeoutMS == Default().Exec.TimeoutMS && p.Exec.MaxTimeoutMS > 0 {
		p.Exec.TimeoutMS = min(p.Exec.TimeoutMS, p.Exec.MaxTimeoutMS)
	}
}

func (p *Policy) check() *problem {
	for _, bad := range []*problem{
		each("hide", p.Hide, checkHide),
		each("write", p.Write, checkWrite),
		each("env", p.Env, checkVariable),
		each("trust.risks", p.Trust.Risks, CheckRisk),
		each("trust.tools", p.Trust.Tools, checkTool),
		each("trust.commands", p.Trust.Commands, checkPrefix),
		each("deny.risks", p.Deny.Risks, CheckRisk),
		each("deny.tools", p.Deny.Tools, checkTool),
		each("deny.commands", p.Deny.Commands, checkPrefix),
		each("exec.commands", p.Exec.Commands, CheckCommand),
		each("exec.readable", p.Exec.Readable, checkReadable),
		within("exec.max_timeout_ms", p.Exec.MaxTimeoutMS, dayMS),
		within("exec.timeout_ms", p.Exec.TimeoutMS, p.Exec.MaxTimeoutMS),
		within("exec.max_output_bytes", p.Exec.MaxOutputBytes, maxOutputBytes),
		within("approvals.expire_minutes", p.Approvals.ExpireMinutes, 7*24*60),
	} {
		if bad != nil {
			return bad
		}
	}
	return nil
}

func each[T any](key string, list []T, check func(T) error) *problem {
	for i, item := range list {
		if err := check(item); err != nil {
			return &problem{key, i, err.Error()}
		}
	}
	return nil
}

func within(key string, value, most int) *problem {
	if value < 1 || value > most {
		return &problem{key, 0, fmt.Sprintf("%d is not from 1 to %d", value, most)}
	}
	return nil
}

func subjectOf(err error) error {
	if failure, ok := errors.AsType[*fault.Error](err); ok {
		return errors.New(failure.Subject)
	}
	return err
}

func checkHide(pattern string) error { return subjectOf(gate.CheckHide(pattern)) }

func checkWrite(path string) error {
	if path == "." {
		return nil
	}
	if strings.Contains(path, "*") {
		return fmt.Errorf("%q is a pattern; name a folder or a file, and all below it is included", path)
	}
	_, err := gate.Parse(path)
	return subjectOf(err)
}

var variableName = regexp.MustCompile(`^[^=*\s]+\*?$`)

func checkVariable(name string) error {
	if !variableName.MatchString(name) {
		return fmt.Errorf("%q is not a variable's name, or the start of one and a *", name)
	}
	return nil
}

// CheckRisk fails unless risk is known.
func CheckRisk(risk tool.Risk) error {
	if !risk.Known() {
		return fmt.Errorf("%q is not read, write, execute or network", risk)
	}
	return nil
}

// checkTool lets unknown names pass, since Go programs add tools of their own.
// It catches the slips that would leave a standard tool undenied without a word.
func checkTool(name string) error {
	for _, standard := range []string{"read", "search", "edit", "exec", "proposal"} {
		if name != standard && strings.EqualFold(strings.TrimSpace(name), standard) {
			return fmt.Errorf("%q is spelled %q", name, standard)
		}
	}
	if name == "" || strings.ContainsAny(name, "*, ") {
		return fmt.Errorf("%q is not the name of one tool", name)
	}
	return nil
}

// CheckCommand fails unless name is one program's name.
func CheckCommand(name string) error {
	if name == "" || strings.HasPrefix(name, "-") || strings.ContainsAny(name, " \t\n") && !filepath.IsAbs(name) {
		return fmt.Errorf("%q is not the name of one program", name)
	}
	return nil
}

func checkPrefix(words []string) error {
	if len(words) == 0 || CheckCommand(words[0]) != nil {
		return fmt.Errorf(`%q is not a program and its first arguments, word by word, as in ["go", "test"]`, words)
	}
	return nil
}

func checkReadable(path string) error {
	if path != "~" && !strings.HasPrefix(path, "~/") && !strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "$") {
		return fmt.Errorf("%q does not start with /, ~/ or a $VARIABLE", path)
	}
	return nil
}
