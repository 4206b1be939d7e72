//go:build go1.21

package corpus

import "github.com/checkrelay/checkrelay/prove"

func ProveSharedLoopVariable(p *prove.P) {
	var first *int
	for i := 0; i < 3; i++ {
		if first == nil {
			first = &i
		}
	}
	println(*first)
}
