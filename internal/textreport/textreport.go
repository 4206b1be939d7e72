// Package textreport prints a run's result for a terminal.
package textreport

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/verdict"
	"github.com/checkrelay/checkrelay/internal/visible"
)

const (
	width  = 100
	margin = 12 // the width of the column of statuses
)

// A Printer prints parts of one report. All text in it is taken as untrusted.
type Printer struct {
	Out    io.Writer
	Report *bundle.Report
	Files  bundle.Reader
}

// Print prints the whole report, with the verdict on the run last.
func (p Printer) Print() {
	r := p.Report
	for _, h := range r.Harnesses {
		p.harness(h)
	}
	p.mutants()
	p.claims()

	setting := r.Target.OS + "/" + r.Target.Arch
	if len(r.Target.Tags) > 0 {
		setting += " with tags " + strings.Join(r.Target.Tags, ",")
	}
	p.printf("%s, %s, %s %s; package variables start at their initialised values", setting, r.Tools.Go, r.Tools.Solver, r.Tools.SolverVersion)
	p.summary()
}

func (p Printer) printf(format string, args ...any) {
	fmt.Fprintln(p.Out, strings.TrimRight(visible.Line(fmt.Sprintf(format, args...)), " "))
}

// row prints text to the right of a label. Further lines of text line up under the first.
func (p Printer) row(label, format string, args ...any) {
	for line := range strings.SplitSeq(fmt.Sprintf(format, args...), "\n") {
		p.printf("  %-*s%s", margin-2, label, strings.ReplaceAll(strings.TrimSuffix(line, "\r"), "\t", "    "))
		label = ""
	}
}

// list prints items to the right of a label, on as few lines as they fit.
func (p Printer) list(label, separator string, items []string) {
	line := ""
	for i, item := range items {
		item = visible.Line(item)
		if i < len(items)-1 {
			item += separator + " "
		}
		if line != "" && margin+utf8.RuneCountInString(line+item) > width {
			p.row(label, "%s", line)
			label, line = "", ""
		}
		line += item
	}
	if line != "" {
		p.row(label, "%s", line)
	}
}

func (p Printer) harness(h bundle.Harness) {
	took := fmt.Sprintf("%.1fs", h.Seconds)
	if h.Cached {
		took = "cached"
	}
	p.printf("%s  %s  (%s)", h.Harness, h.Package, took)

	rows := p.Report.Rows(h.HarnessID)
	names := map[verdict.Status][]string{}
	for _, o := range rows {
		names[o.Status] = append(names[o.Status], o.Name)
	}
	if p.Report.Selection.Mutation != nil && len(names[verdict.Proved])+len(names[verdict.Covered]) == len(rows) {
		return
	}
	var ranges []string
	for _, input := range h.Inputs {
		ranges = append(ranges, input.Name+": "+input.Values)
	}
	p.list("for", ";", ranges)
	p.list("proved", ",", names[verdict.Proved])
	p.list("covered", ",", names[verdict.Covered])
	p.failures(rows)
	p.printf("")
}

// failures prints the rows that did not pass. Those with one reason share a line.
func (p Printer) failures(rows []bundle.Obligation) {
	rows = slices.DeleteFunc(rows, func(o bundle.Obligation) bool { return o.Passed() })
	for len(rows) > 0 {
		first := rows[0]
		if first.Status == verdict.Refuted {
			p.row("REFUTED", "%s", visible.Line(first.Name))
			p.Counterexample(first.Name, first.Evidence, nil)
			rows = rows[1:]
			continue
		}
		var names []string
		rows = slices.DeleteFunc(rows, func(o bundle.Obligation) bool {
			alike := o.Status == first.Status && o.Reason == first.Reason
			if alike && o.Status == verdict.Vacuous && o.Where != "" {
				names = append(names, o.Name+" ("+p.where(o.Where)+")")
			} else if alike {
				names = append(names, o.Name)
			}
			return alike
		})
		p.list(strings.ToUpper(string(first.Status)), ",", names)
		p.row("", "  %s", p.localise(first.Reason))
	}
}

// localise shortens the names of the module's files in a message to paths from its root.
func (p Printer) localise(message string) string {
	for name, source := range p.Report.Sources {
		if source.Path != "" {
			message = strings.ReplaceAll(message, name+":", source.Path+":")
		}
	}
	return message
}

func (p Printer) mutants() {
	r := p.Report
	if len(r.Mutants) == 0 {
		return
	}
	if r.Selection.Mutation != nil {
		p.printf("")
	}
	p.printf("Mutants")
	for _, m := range r.Mutants {
		if m.Status == bundle.Killed && r.Selection.Mutation == nil {
			p.row("killed", "%s, by %s of %s", m.Name, m.Obligation, m.Harness)
		}
	}
	for _, m := range r.Mutants {
		if m.Status == bundle.Killed {
			continue
		}
		p.row(strings.ToUpper(string(m.Status)), "%s: %s", m.Name, p.localise(m.Reason))
		if diff, err := p.Files.ReadFile(m.Diff); err == nil && (m.Status == bundle.Survived || r.Selection.Mutation != nil) {
			p.row("", "%s", diff)
		}
	}
	if r.Selection.Mutation != nil {
		p.scores()
	}
	p.printf("")
}

func (p Printer) scores() {
	killed, all := map[string]int{}, map[string]int{}
	for _, m := range p.Report.Mutants {
		file := p.Report.Sources[m.Changes].Path
		all[file]++
		if m.Status == bundle.Killed {
			killed[file]++
		}
	}
	for _, file := range slices.Sorted(maps.Keys(all)) {
		p.row("killed", "%d of %d in %s", killed[file], all[file], file)
	}
}

func (p Printer) claims() {
	r := p.Report
	if len(r.ClaimDetails) == 0 {
		return
	}
	p.printf("Claims")
	var flags []string
	for _, c := range r.ClaimDetails {
		flags = append(flags, c.FalseFlags...)
		switch c.Standing {
		case bundle.Holds:
			p.row("true", "%s", c.Name)
		case bundle.Filtered:
			p.row("false", "%s: this run left out %d of the harnesses and mutants that it names", c.Name, len(c.Reasons))
		default:
			p.row("FALSE", "%s (%s)", c.Name, c.Path)
			faults, omitted := c.Faults()
			for _, reason := range faults {
				p.row("", "  %s", p.localise(reason))
			}
			if omitted > 0 {
				p.row("", "  this run also left out %d of the harnesses and mutants that it names", omitted)
			}
		}
	}
	slices.Sort(flags)
	p.list("unclaimed", ",", slices.Compact(flags))
	p.printf("")
}

// summary prints the verdict on the run, and the counts behind it.
func (p Printer) summary() {
	r := p.Report
	obligations, mutants, claims := map[string]int{}, map[string]int{}, map[string]int{}
	for _, o := range r.Obligations {
		obligations[string(o.Status)]++
	}
	for _, m := range r.Mutants {
		mutants[string(m.Status)]++
	}
	for _, c := range r.ClaimDetails {
		claims[fmt.Sprint(c.Standing == bundle.Holds)]++
	}
	parts := []string{tally("", obligations, "proved", "covered", "refuted", "vacuous", "unknown")}
	if len(mutants) > 0 {
		parts = append(parts, tally("mutants: ", mutants, "killed", "survived", "invalid", "unknown"))
	}
	if len(mutants) > 0 && r.Selection.Mutation != nil {
		parts = append(parts, fmt.Sprintf("score %.1f%%", float64(int(10*r.Score()))/10))
	}
	if len(claims) > 0 {
		parts = append(parts, tally("claims: ", claims, "true", "false"))
	}
	if r.Shard.Count > 0 {
		parts = append(parts, fmt.Sprintf("shard %d/%d", r.Shard.Index, r.Shard.Count))
	}
	p.printf("%s: %s (%.1fs)", r.Status, strings.Join(parts, "; "), r.Seconds)
}

func tally(prefix string, counts map[string]int, order ...string) string {
	var parts []string
	for _, word := range order {
		if counts[word] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[word], word))
		}
	}
	if len(parts) == 0 {
		return "no obligations"
	}
	return prefix + strings.Join(parts, ", ")
}
