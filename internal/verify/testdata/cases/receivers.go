package cases

import "github.com/checkrelay/checkrelay/prove"

type gauge struct{ level int }

func (g gauge) read() int        { return g.level }
func (g gauge) report(into *int) { *into = g.level }

func bindRead[T interface{ read() int }](x T) func() int { return x.read }

// The compiler copies the receiver only at the call, so compiled Go fails this.
//
// want * unknown through a type parameter
func ProveMethodValueOfTypeParameter(p *prove.P) {
	g := &gauge{1}
	read := bindRead(g)
	g.level = 2
	p.Assert("copied_when_bound", read() == 1)
}

func reportLater[T interface{ report(*int) }](x T, into *int, meanwhile func()) {
	defer x.report(into)
	meanwhile()
}

// want * unknown through a type parameter
func ProveDeferredMethodOfTypeParameter(p *prove.P) {
	g, seen := &gauge{1}, 0
	reportLater(g, &seen, func() { g.level = 2 })
	p.Assert("copied_when_deferred", seen == 1)
}

// want * unknown through a type parameter
func ProveDeferredMethodOfNilTypeParameter(p *prove.P) {
	ran := false
	defer func() {
		_ = recover()
		p.Assert("panics_when_deferred", !ran)
	}()
	reportLater[interface{ report(*int) }](nil, nil, func() { ran = true })
}
