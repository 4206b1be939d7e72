package corpus

import (
	"bufio"
	"bytes"
	"cmp"
	"container/heap"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math/bits"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/checkrelay/checkrelay/prove"
)

type generator uint64

func (g *generator) below(n int) int {
	*g = *g*6364136223846793005 + 1442695040888963407
	return int(*g>>33) % n
}

func (g *generator) text(most int) (s string) {
	pieces := []string{"a", "a", "b", "B", "/", "/", ".", " ", "é", "世", "\xff", "\uFFFD", "1", "-"}
	for range g.below(most + 1) {
		s += pieces[g.below(len(pieces))]
	}
	return s
}

func ProveStringsPackage(p *prove.P) {
	g := new(generator)
	for range 60 {
		s, t := g.text(9), g.text(2)
		before, after, found := strings.Cut(s, t)
		println(before, after, found, strings.Index(s, t), strings.LastIndex(s, t), strings.Count(s, t), strings.Compare(s, t))
		println(strings.IndexAny(s, t), strings.IndexRune(s, '世'), strings.LastIndexByte(s, 'a'), strings.EqualFold(s, strings.ToUpper(s)))
		println(strings.Join(strings.Split(s, t), "|"), strings.Join(strings.Fields(s), "|"), strings.ReplaceAll(s, t, "<>"))
		println(strings.Trim(s, t), strings.TrimSpace(s), strings.ToLower(s), strings.ToValidUTF8(s, t), strings.Repeat(t, 3), strings.Clone(s))
		println(strings.NewReplacer("a", "xy", "b", "").Replace(s), strings.NewReplacer("aa", "x", "b/", "y").Replace(s), strings.IndexFunc(s, unicode.IsUpper))
		println(path.Clean(s), path.Join(s, t), path.Base(s), filepath.IsLocal(s), filepath.Join(s, t), fs.ValidPath(s))
		println(utf8.ValidString(s), utf8.RuneCountInString(s), strconv.Quote(s))
	}
}

func ProveBytesPackage(p *prove.P) {
	g := new(generator)
	for range 60 {
		s, t := []byte(g.text(9)), []byte(g.text(2))
		println(bytes.Index(s, t), bytes.LastIndex(s, t), bytes.Count(s, t), bytes.Compare(s, t), bytes.Equal(s, t), bytes.IndexRune(s, 'é'))
		println(string(bytes.Join(bytes.Split(s, t), []byte("|"))), string(bytes.ToUpper(s)), string(bytes.Repeat(t, 2)), string(bytes.TrimSpace(s)))
		var buffer bytes.Buffer
		buffer.Write(s)
		buffer.WriteString("\nmore")
		line, _ := bufio.NewReader(&buffer).ReadString('\n')
		all, _ := io.ReadAll(bytes.NewReader(s))
		decoded, err := hex.DecodeString(hex.EncodeToString(all))
		println(line, string(decoded), err == nil, base64.StdEncoding.EncodeToString(s))
	}
}

func ProveNumberPackages(p *prove.P) {
	g := new(generator)
	for range 100 {
		shift := g.below(64)
		n := uint64(*g) >> shift
		back, width := binary.Uvarint(binary.AppendUvarint(nil, n))
		println(back, width, binary.BigEndian.Uint32(binary.LittleEndian.AppendUint64(nil, n)))
		high, low := bits.Mul64(n, n)
		println(high, low, bits.OnesCount64(n), bits.Len64(n), bits.TrailingZeros64(n), bits.Reverse64(n), time.Duration(n).String())
		parsed, err := strconv.ParseInt(strconv.FormatUint(n, 16), 16, 32)
		_, bad := strconv.Atoi(g.text(2))
		println(parsed, errors.Is(err, strconv.ErrRange), bad == nil, strconv.Itoa(-int(n)))
	}
	attempt("overflow", func() { bits.Div64(2, 0, 1) })
}

type queue struct{ sort.IntSlice }

func (q *queue) Push(x any) { q.IntSlice = append(q.IntSlice, x.(int)) }
func (q *queue) Pop() any {
	last := q.IntSlice[len(q.IntSlice)-1]
	q.IntSlice = q.IntSlice[:len(q.IntSlice)-1]
	return last
}

func ProveCollections(p *prove.P) {
	show := func(s []point) {
		for _, e := range s {
			print(e.x, ":", e.y, " ")
		}
		println()
	}
	g := new(generator)
	for range 20 {
		s, m, q := make([]point, 4+g.below(20), 60), map[int]int{}, &queue{}
		for i := range s {
			s[i] = point{g.below(9), i}
			m[s[i].x]++
			heap.Push(q, s[i].x)
		}
		a, b, c := slices.Clone(s), slices.Clone(s), slices.Clone(s)
		sort.Slice(a, func(i, j int) bool { return a[i].x < a[j].x })
		sort.SliceStable(b, func(i, j int) bool { return b[i].x < b[j].x })
		slices.SortFunc(c, func(a, b point) int { return cmp.Compare(a.x, b.x) })
		show(slices.Concat(a, b, c))
		s = slices.Insert(s, 1, s[2:4]...)
		show(slices.Replace(s, 1, 2, s[g.below(3):5]...))
		keys := slices.Sorted(maps.Keys(maps.Clone(m)))
		println(len(keys), keys[0], heap.Pop(q).(int), sort.SearchInts(keys, 4))
	}
}

type codeError struct {
	code  int
	notes []string
}

func (e *codeError) Error() string {
	var b strings.Builder
	fmt.Fprintf(&b, "code %d", e.code)
	for _, note := range e.notes {
		b.WriteString(strings.Map(func(r rune) rune { return r + rune(e.code) }, note))
	}
	return b.String() + strconv.Quote(strings.Join(e.notes, ","))
}

// Nothing in this package names GoString after a dot.
type colour int

func (c colour) GoString() string { return fmt.Sprintf("colour(%d)", int(c)) }

type listError []int

func (listError) Error() string { return "list" }

func ProveErrors(p *prove.P) {
	base := errors.New("base")
	wrapped := fmt.Errorf("%d%% of %*s: %w", 1, 2, "x", base)
	tree := errors.Join(listError{}, fmt.Errorf("%w %w", wrapped, &codeError{code: 7}))
	println(errors.Unwrap(wrapped) == base, errors.Is(tree, base), errors.Is(tree, listError{}), errors.Is(fmt.Errorf("%v", base), base))
	var code *codeError
	var timeout interface{ Timeout() bool }
	println(errors.As(tree, &code), errors.As(tree, &timeout))
	_, isList := errors.AsType[listError](tree)
	println(code.code, isList, errors.Join(base, base).Error())
	missing := &os.PathError{Op: "open", Err: os.ErrNotExist}
	println(errors.Is(missing, fs.ErrNotExist), os.IsNotExist(missing), errors.As(missing, &timeout))
	println(errors.Is(syscall.ENOENT, fs.ErrNotExist), errors.Is(syscall.EINTR, fs.ErrNotExist))
	attempt("bad target", func() { errors.As(base, any(code)) })

	var b strings.Builder
	b.WriteString(wrapped.Error())
	fmt.Fprintf(&b, "%#v", colour(1))
	_ = errors.New(strings.Join([]string{b.String(), "joined"}, ": "))
}

func ProveLocks(p *prove.P) {
	var state struct {
		sync.Mutex
		rw    sync.RWMutex
		once  sync.Once
		count atomic.Int64
		flag  atomic.Bool
		last  atomic.Pointer[point]
	}
	state.Lock()
	defer state.Unlock()
	state.rw.RLock()
	println(state.TryLock(), state.rw.TryLock(), state.rw.TryRLock())
	value := sync.OnceValue(func() int64 { return state.count.Add(10) })
	for range 2 {
		state.once.Do(func() { state.count.Add(1) })
		println(value(), state.flag.Swap(true), state.last.CompareAndSwap(nil, &point{}))
	}
}
