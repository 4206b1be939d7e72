package corpus

import (
	"fmt"
	"os"
	"reflect"
	"runtime"
	"sync"
	"unsafe"

	"github.com/checkrelay/checkrelay/prove"
)

func ProveGoroutine(p *prove.P) {
	go identity(1) // unsupported: goroutine
}

func ProveChannel(p *prove.P) {
	_ = make(chan int) // unsupported: channel
}

func ProveUnsafe(p *prove.P) {
	x := 1
	_ = unsafe.Pointer(&x) // unsupported: unsafe.Pointer
}

func ProveSizeOfPlainType(p *prove.P) { println(unsafe.Sizeof(point{})) }

func sizeOfLock() uintptr { return unsafe.Sizeof([1]sync.Mutex{}) }

func ProveSizeOfModelledType(p *prove.P) {
	println(sizeOfLock()) // unsupported: layout
}

func ProveReflect(p *prove.P) {
	reflect.DeepEqual(1, 2) // unsupported: reflect.DeepEqual
}

func ProveComplex(p *prove.P) {
	_ = complex(float64(identity(1)), 1) // unsupported: complex
}

func ProveFile(p *prove.P) {
	defer os.Remove("file") // unsupported: os.Remove
}

func ProveRuntimeErrorType(p *prove.P) {
	var err error
	_, _ = err.(*runtime.TypeAssertionError) // unsupported: runtime.TypeAssertionError
}

func ProveDeferRecover(p *prove.P) {
	defer recover() // unsupported: defer recover()
}

type shy struct{}

//go:nointerface
func (shy) Method() {}

func ProveHiddenMethod(p *prove.P) {
	_, _ = any(shy{}).(interface{ Method() }) // unsupported: go:nointerface
}

type noisy struct{ calls *int }

func (n noisy) String() string { *n.calls++; return "" }

func ProveFormattingWithEffect(p *prove.P) {
	_ = fmt.Sprint(noisy{new(int)}) // unsupported: (corpus.noisy).String may have a side effect
}

func ProveNestedFormattingWithEffect(p *prove.P) {
	_ = fmt.Errorf("%v", []struct{ X any }{{noisy{new(int)}}}) // unsupported: (corpus.noisy).String may have a side effect
}

type forwarding struct{ inner fmt.Stringer }

func (f forwarding) Error() string { return fmt.Sprint(f.inner) }

func ProveForwardedFormattingWithEffect(p *prove.P) {
	_ = fmt.Sprint(forwarding{noisy{new(int)}}) // unsupported: may have a side effect
}

func ProveInspectingOpaqueText(p *prove.P) {
	println(fmt.Sprint(1) == "1") // unsupported: opaque
}

func ProveDeadlock(p *prove.P) {
	var mu sync.Mutex
	mu.Lock()
	mu.Lock() // trapped: deadlock
}
