package htmlreport

import (
	"slices"

	"github.com/checkrelay/checkrelay/internal/verdict"
)

// maxColumns is how many harnesses fit side by side.
const maxColumns = 8

// A matrix has a column for each harness, and a line for each name of an obligation.
type matrix struct {
	Columns []*harness
	Lines   []*matrixLine
}

type matrixLine struct {
	Name  string
	Cells []*row // nil where the harness has no such obligation
}

// Matrices lays out the package's obligations, the assertions before the covers.
func (p *pkg) Matrices() []matrix {
	var matrices []matrix
	for columns := range slices.Chunk(p.Harnesses, maxColumns) {
		m := matrix{Columns: columns}
		m.addLines(verdict.Assertion)
		m.addLines(verdict.Cover)
		matrices = append(matrices, m)
	}
	return matrices
}

func (m *matrix) addLines(kind verdict.Kind) {
	lines := map[string]*matrixLine{}
	for column, h := range m.Columns {
		for _, r := range h.Rows {
			if r.Kind != kind {
				continue
			}
			if lines[r.Name] == nil {
				lines[r.Name] = &matrixLine{r.Name, make([]*row, len(m.Columns))}
				m.Lines = append(m.Lines, lines[r.Name])
			}
			lines[r.Name].Cells[column] = r
		}
	}
}
