package check

import (
	"context"
	"fmt"
	"path"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/verify"
	"github.com/checkrelay/checkrelay/internal/witness"
	"github.com/checkrelay/checkrelay/replay"
)

// A recorder turns the prover's rows for one IR into files.
type recorder struct {
	folder  string
	files   attachments
	program func() (*replay.Program, error)
	queries map[string]string // file names by text, which rows often share
}

func newRecorder(folder string, files attachments, program func() (*replay.Program, error)) *recorder {
	return &recorder{folder, files, program, map[string]string{}}
}

func (r *recorder) evidence(ctx context.Context, row verify.Row) (bundle.Evidence, error) {
	var e bundle.Evidence
	for _, q := range row.Queries {
		// A query that could not even be written down has no text, and nothing rests on it.
		if q.Text != "" {
			e.Queries = append(e.Queries, bundle.Query{Query: q.Query, File: r.query(q)})
		}
	}
	if row.Witness == nil {
		return e, nil
	}
	data := witness.Encode(row.Witness)
	outcome, err := runWitness(ctx, r.program, data)
	if err != nil {
		return e, err
	}
	name := bundle.FoldedSegment(row.Witness.Obligation) + ".json"
	e.Witness = r.files.add(path.Join(r.folder, "witnesses", name), data)
	e.Trace = r.files.add(path.Join(r.folder, "traces", name), bundle.JSON(outcome))
	return e, nil
}

func (r *recorder) query(q verify.Query) string {
	if name, ok := r.queries[q.Text]; ok {
		return name
	}
	name := fmt.Sprintf("%02d-%s.%s.smt2", len(r.queries)+1, bundle.Segment(q.Obligation), q.Role)
	r.queries[q.Text] = r.files.add(path.Join(r.folder, "queries", name), []byte(q.Text))
	return r.queries[q.Text]
}

func runWitness(ctx context.Context, load func() (*replay.Program, error), witness []byte) (*replay.Outcome, error) {
	program, err := load()
	if err != nil {
		return nil, err
	}
	outcome, err := program.Run(ctx, witness)
	if err != nil {
		return nil, err
	}
	return outcome, ctx.Err()
}
