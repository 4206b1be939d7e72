package check

import (
	"slices"
	"sync"
)

// A meter counts jobs for [Options.Progress].
type meter struct {
	mu          sync.Mutex
	done, total int
	running     []string
	tell        func(done, total int, running []string)
}

func (m *meter) begin(name string) {
	m.update(func() { m.running = append(m.running, name) })
}

func (m *meter) end(name string) {
	m.update(func() {
		i := slices.Index(m.running, name)
		m.running = slices.Delete(m.running, i, i+1)
		m.done++
	})
}

func (m *meter) update(change func()) {
	if m.tell == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	change()
	m.tell(m.done, m.total, m.running)
}
