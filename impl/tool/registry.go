package tool

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/internal/pattern"
)

const (
	defaultTimeout  = 30 * time.Second
	defaultBytes    = 1 << 20
	maxInputBytes   = 16 << 20
	maxAuditedBytes = 2 << 20
	maxNameBytes    = 128
)

var validName = regexp.MustCompile(`^[a-zA-Z0-9_:-]+$`)

// A Registry is a set of tools. The zero Registry is empty and ready for use.
type Registry struct {
	mu     sync.Mutex
	tools  []*registered // by name
	frozen bool
}

// registered is a tool whose Spec has been checked, completed and copied.
type registered struct {
	Spec
	planned   bool
	bind      func(args []byte) (planner, error)
	schema    *jsonschema.Resolved
	denyGlobs pattern.Blind
}

// Register adds a tool. It fails with [fault.ConfigInvalid] if the name is bad
// or taken, if the Spec cannot be enforced, or if the registry is frozen.
func (r *Registry) Register(t *Tool) error {
	if t == nil || t.bind == nil {
		return fault.New(fault.ConfigInvalid, "register a tool", "it has no function", "make it with New or NewPlanned")
	}
	entry, err := compile(t)
	if err == nil {
		err = r.insert(entry)
	}
	if err != nil {
		return fault.New(fault.ConfigInvalid, "register a tool", fmt.Sprintf("%q: %v", t.spec.Name, err),
			"correct the program that registers it")
	}
	return nil
}

func (r *Registry) insert(entry *registered) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	at, taken := slices.BinarySearchFunc(r.tools, entry.Name, byName)
	switch {
	case r.frozen:
		return errors.New("the registry is frozen, as a pipeline already uses it")
	case taken:
		return errors.New("the name is taken")
	}
	r.tools = slices.Insert(r.tools, at, entry)
	return nil
}

func byName(r *registered, name string) int { return strings.Compare(r.Name, name) }

// freeze returns the tools, which will not change again.
func (r *Registry) freeze() []*registered {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.frozen = true
	return r.tools
}

func compile(t *Tool) (entry *registered, err error) {
	entry = &registered{Spec: t.spec.withDefaults().clone(), planned: t.planned, bind: t.bind}
	if entry.Schema == nil {
		if entry.Schema, err = t.derive(); err != nil {
			return nil, err
		}
		dropNullTypes(entry.Schema)
	}
	if err := entry.check(t.planned); err != nil {
		return nil, err
	}
	if entry.denyGlobs, err = parseGlobs(entry.Profile.DenyGlobs); err != nil {
		return nil, err
	}
	entry.schema, err = entry.Schema.Resolve(nil)
	return entry, err
}

// dropNullTypes turns ["null", T] into T for optional arguments, as some hosts
// refuse a list of types. The pipeline takes null for an argument left out.
func dropNullTypes(schema *jsonschema.Schema) {
	for name, property := range schema.Properties {
		if len(property.Types) == 2 && property.Types[0] == "null" && !slices.Contains(schema.Required, name) {
			property.Type, property.Types = property.Types[1], nil
		}
	}
}

func (s Spec) withDefaults() Spec {
	s.Timeout = cmp.Or(s.Timeout, defaultTimeout)
	s.MaxInputBytes = cmp.Or(s.MaxInputBytes, defaultBytes)
	s.MaxOutputBytes = cmp.Or(s.MaxOutputBytes, defaultBytes)
	s.Profile.SchemaVersion = cmp.Or(s.Profile.SchemaVersion, 1)
	if s.Risk == Read {
		s.Profile.SideEffect = cmp.Or(s.Profile.SideEffect, NoEffect)
	}
	s.Profile.SideEffect = cmp.Or(s.Profile.SideEffect, Destructive)
	return s
}

func (s Spec) clone() Spec {
	p := &s.Profile
	p.Roots, p.DenyGlobs = slices.Clone(p.Roots), slices.Clone(p.DenyGlobs)
	p.PathFields, p.PromptFields, p.AuditFields = slices.Clone(p.PathFields), slices.Clone(p.PromptFields), slices.Clone(p.AuditFields)
	s.Schema = s.Schema.CloneSchemas()
	return s
}

func (s Spec) check(planned bool) error {
	p := s.Profile
	limitsFiles := p.Roots != nil || len(p.DenyGlobs) > 0 || p.MaxFiles > 0
	switch {
	case !validName.MatchString(s.Name) || len(s.Name) > maxNameBytes:
		return fmt.Errorf("a name is 1 to %d letters, digits, '_', ':' or '-'", maxNameBytes)
	case s.Description == "":
		return errors.New("it has no description")
	case !s.Risk.Known():
		return fmt.Errorf("the risk %q is not read, write, execute or network", s.Risk)
	case s.Timeout < 0 || s.MaxInputBytes < 0 || s.MaxOutputBytes < 0 || p.MaxFiles < 0:
		return errors.New("a limit is negative")
	case s.MaxInputBytes > maxInputBytes:
		return fmt.Errorf("MaxInputBytes is over %d", maxInputBytes)
	case s.MaxInputBytes > maxAuditedBytes && len(p.AuditFields) > 0:
		return fmt.Errorf("MaxInputBytes is over %d, so its AuditFields might not fit a line of the ledger", maxAuditedBytes)
	case s.Schema.Type != "object":
		return errors.New("its input is not a JSON object")
	case !slices.Contains([]SideEffect{NoEffect, Idempotent, Destructive}, p.SideEffect):
		return fmt.Errorf("the side effect %q is not none, idempotent or destructive", p.SideEffect)
	case p.SideEffect == NoEffect && s.Risk != Read, p.SideEffect == Destructive && s.Risk == Read:
		return fmt.Errorf("the risk %q does not go with the side effect %q", s.Risk, p.SideEffect)
	case limitsFiles && !planned && len(p.PathFields) == 0:
		return errors.New("it limits its files, but has neither PathFields nor a plan to name them")
	}
	for _, field := range slices.Concat(p.PathFields, p.PromptFields, p.AuditFields) {
		if s.Schema.Properties[field] == nil {
			return fmt.Errorf("its profile names the field %q, which its input lacks", field)
		}
	}
	return p.Roots.check()
}
