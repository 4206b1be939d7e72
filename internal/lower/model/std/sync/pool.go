package sync

import "github.com/checkrelay/checkrelay/internal/lower/model/intrinsic"

// A Pool is a sync.Pool. Get may give back anything that was put in, or nothing.
type Pool struct {
	New func() any

	newest *pooled
	count  int
}

type pooled struct {
	item  any // nil once it is taken
	older *pooled
}

// Put adds x to the pool.
func (p *Pool) Put(x any) {
	if x != nil {
		p.newest = &pooled{x, p.newest}
		p.count++
	}
}

// Get takes an item from the pool, or else calls New.
func (p *Pool) Get() any {
	if p.count > 0 {
		choice := intrinsic.Choose("pool item", p.count+1)
		for e := p.newest; e != nil; e = e.older {
			if e.item != nil && choice == 0 {
				item := e.item
				e.item = nil
				p.count--
				return item
			}
			if e.item != nil {
				choice--
			}
		}
	}
	if p.New == nil {
		return nil
	}
	return p.New()
}
