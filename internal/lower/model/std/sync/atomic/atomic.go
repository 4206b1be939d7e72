// Package atomic models the standard one's assembly, for a program with one goroutine.
package atomic

func swap[T any](p *T, next T) (old T) {
	old, *p = *p, next
	return old
}

func compareAndSwap[T comparable](p *T, old, next T) bool {
	if *p != old {
		return false
	}
	*p = next
	return true
}

// The operations on int32.

func LoadInt32(p *int32) int32                           { return *p }
func StoreInt32(p *int32, next int32)                    { *p = next }
func SwapInt32(p *int32, next int32) int32               { return swap(p, next) }
func CompareAndSwapInt32(p *int32, old, next int32) bool { return compareAndSwap(p, old, next) }
func AddInt32(p *int32, delta int32) int32               { return swap(p, *p+delta) + delta }
func AndInt32(p *int32, mask int32) int32                { return swap(p, *p&mask) }
func OrInt32(p *int32, mask int32) int32                 { return swap(p, *p|mask) }

// The operations on int64.

func LoadInt64(p *int64) int64                           { return *p }
func StoreInt64(p *int64, next int64)                    { *p = next }
func SwapInt64(p *int64, next int64) int64               { return swap(p, next) }
func CompareAndSwapInt64(p *int64, old, next int64) bool { return compareAndSwap(p, old, next) }
func AddInt64(p *int64, delta int64) int64               { return swap(p, *p+delta) + delta }
func AndInt64(p *int64, mask int64) int64                { return swap(p, *p&mask) }
func OrInt64(p *int64, mask int64) int64                 { return swap(p, *p|mask) }

// The operations on uint32.

func LoadUint32(p *uint32) uint32                           { return *p }
func StoreUint32(p *uint32, next uint32)                    { *p = next }
func SwapUint32(p *uint32, next uint32) uint32              { return swap(p, next) }
func CompareAndSwapUint32(p *uint32, old, next uint32) bool { return compareAndSwap(p, old, next) }
func AddUint32(p *uint32, delta uint32) uint32              { return swap(p, *p+delta) + delta }
func AndUint32(p *uint32, mask uint32) uint32               { return swap(p, *p&mask) }
func OrUint32(p *uint32, mask uint32) uint32                { return swap(p, *p|mask) }

// The operations on uint64.

func LoadUint64(p *uint64) uint64                           { return *p }
func StoreUint64(p *uint64, next uint64)                    { *p = next }
func SwapUint64(p *uint64, next uint64) uint64              { return swap(p, next) }
func CompareAndSwapUint64(p *uint64, old, next uint64) bool { return compareAndSwap(p, old, next) }
func AddUint64(p *uint64, delta uint64) uint64              { return swap(p, *p+delta) + delta }
func AndUint64(p *uint64, mask uint64) uint64               { return swap(p, *p&mask) }
func OrUint64(p *uint64, mask uint64) uint64                { return swap(p, *p|mask) }

// A Pointer is an atomic.Pointer.
type Pointer[T any] struct{ p *T }

func (x *Pointer[T]) Load() *T                         { return x.p }
func (x *Pointer[T]) Store(next *T)                    { x.p = next }
func (x *Pointer[T]) Swap(next *T) *T                  { return swap(&x.p, next) }
func (x *Pointer[T]) CompareAndSwap(old, next *T) bool { return compareAndSwap(&x.p, old, next) }
