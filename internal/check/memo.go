package check

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"io"
	"os"
	"sync"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/cache"
)

// attachments are the files that one piece of work adds to the bundle, by name.
type attachments map[string][]byte

func (a attachments) add(name string, data []byte) string {
	a[name] = data
	return name
}

func (r *run) attach(files attachments) {
	for name, data := range files {
		r.files.Add(name, data)
	}
}

// memo returns what solve gave for these inputs on an earlier run, or else calls it.
// Only a decided result is kept, since another try may settle an unknown one.
func memo[T interface{ decided() bool }](r *run, solve func() (T, error), inputs ...[]byte) (result T, cached bool, err error) {
	if r.Cache == nil || executable() == nil {
		result, err = solve()
		return result, false, err
	}
	key := cache.NewKey(append(inputs, executable(), bundle.JSON(r.report.Tools), bundle.JSON(r.report.Limits))...)
	if data, ok := r.Cache.Get(key); ok && gob.NewDecoder(bytes.NewReader(data)).Decode(&result) == nil {
		return result, true, nil
	}
	if result, err = solve(); err == nil && result.decided() {
		var data bytes.Buffer
		if gob.NewEncoder(&data).Encode(result) == nil {
			r.Cache.Put(key, data.Bytes())
		}
	}
	return result, false, err
}

// executable returns the hash of this program, or nil if it cannot be read. A
// version would not do: two builds of a modified checkout have the same one.
var executable = sync.OnceValue(func() []byte {
	name, err := os.Executable()
	if err != nil {
		return nil
	}
	f, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer f.Close()
	h := sha256.New()
	if _, err := io.Copy(h, f); err != nil {
		return nil
	}
	return h.Sum(nil)
})
