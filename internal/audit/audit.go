// Package audit checks a bundle link by link: source, IR, query, verdict and claim.
package audit

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/cli"
	"github.com/checkrelay/checkrelay/internal/smt"
	"github.com/checkrelay/checkrelay/replay"
)

// Options choose the links that need more than the bundle.
type Options struct {
	Solver  *smt.Solver   // if set, solves each query again
	Timeout time.Duration // for one query
	Budget  time.Duration // for deriving the queries of one IR
	Source  string        // if set, a checkout from which to derive the IR again
}

// Findings are the result of an audit. They are about the bundle's honesty: an
// accurate record of a refutation passes.
type Findings struct {
	Status   bundle.Status `json:"status"`
	Recorded bundle.Status `json:"recorded_status"`

	Checked    []string `json:"checked"`
	NotChecked []string `json:"not_checked"`
	Undecided  []string `json:"undecided"` // asked for, but not settled
	Problems   []string `json:"problems"`
}

// pinned matches a version that names one state of the checker's source.
var pinned = regexp.MustCompile(`^v[^+]* \(`)

type auditor struct {
	Options
	dir    string
	folder *bundle.Folder
	report *bundle.Report
	rows   map[bundle.HarnessID][]bundle.Obligation

	mu       sync.Mutex
	findings Findings
}

// Run audits the bundle in dir. An error means that it could not be done.
func Run(ctx context.Context, dir string, opts Options) (*Findings, error) {
	folder, err := bundle.Open(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	a := &auditor{Options: opts, dir: dir, folder: folder, report: folder.Report, rows: rowsByHarness(folder.Report)}
	a.findings = Findings{
		Recorded: a.report.Status,
		Checked:  []string{}, NotChecked: []string{}, Undecided: []string{}, Problems: []string{},
	}
	for _, link := range []func(context.Context) ([]string, error){a.files, a.verdicts, a.witnesses, a.queries, a.source} {
		before := len(a.findings.Problems)
		summary, err := link(ctx)
		if err != nil {
			return nil, err
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		slices.Sort(a.findings.Problems[before:])
		if len(a.findings.Problems) == before {
			a.findings.Checked = append(a.findings.Checked, summary...)
		}
	}
	f := &a.findings
	if len(f.Problems) > 0 && a.ownVersion() && !pinned.MatchString(cli.Version()) {
		a.skipped("that this very build wrote the bundle: %s may name others, which derive other bytes", cli.Version())
	}
	slices.Sort(f.Undecided)
	switch {
	case len(f.Problems) > 0:
		f.Status = bundle.Failed
	case len(f.Undecided) > 0:
		f.Status = bundle.Incomplete
	default:
		f.Status = bundle.Passed
	}
	return f, nil
}

func rowsByHarness(r *bundle.Report) map[bundle.HarnessID][]bundle.Obligation {
	rows := map[bundle.HarnessID][]bundle.Obligation{}
	for _, o := range r.Obligations {
		rows[o.HarnessID] = append(rows[o.HarnessID], o)
	}
	return rows
}

func (a *auditor) note(list *[]string, format string, args ...any) {
	a.mu.Lock()
	defer a.mu.Unlock()
	*list = append(*list, fmt.Sprintf(format, args...))
}

func (a *auditor) problem(format string, args ...any) { a.note(&a.findings.Problems, format, args...) }
func (a *auditor) undecided(format string, args ...any) {
	a.note(&a.findings.Undecided, format, args...)
}
func (a *auditor) skipped(format string, args ...any) {
	a.note(&a.findings.NotChecked, format, args...)
}

// ownVersion reports whether this checker should derive the very bytes that the bundle holds.
func (a *auditor) ownVersion() bool { return a.report.Tools.Checker == cli.Version() }

func (a *auditor) files(context.Context) ([]string, error) {
	count, problems := a.folder.CheckFiles()
	for _, err := range problems {
		a.problem("%v", err)
	}
	return []string{fmt.Sprintf("files: %d match their hashes, and none is missing or extra", count)}, nil
}

func (a *auditor) witnesses(ctx context.Context) ([]string, error) {
	b, err := replay.OpenBundle(a.dir)
	if err != nil {
		return nil, err
	}
	defer b.Close()
	recordings := b.Recordings()
	for _, r := range recordings {
		if _, err := b.Replay(ctx, r); err != nil {
			a.problem("%s does not replay: %v", r.Witness, err)
		}
	}
	return []string{fmt.Sprintf("witnesses: %d replay as recorded", len(recordings))}, nil
}
