package cache

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func open(t *testing.T) *Cache {
	t.Setenv("CHECKRELAY_CACHE", t.TempDir())
	c, err := Open()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestKeysKeepPartsApart(t *testing.T) {
	if NewKey([]byte("ab"), []byte("c")) == NewKey([]byte("a"), []byte("bc")) {
		t.Error("moving a byte between parts left the key unchanged")
	}
}

func TestDamageIsAMiss(t *testing.T) {
	c, key, other := open(t), NewKey([]byte("k")), NewKey([]byte("other"))
	c.Put(key, []byte("refuted"))
	if got, ok := c.Get(key); !ok || string(got) != "refuted" {
		t.Fatalf("Get = %q, %v", got, ok)
	}
	stored, _ := os.ReadFile(c.path(key))
	miss := func(what string, key Key, data []byte) {
		if err := os.WriteFile(c.path(key), data, 0o600); err != nil {
			t.Fatal(err)
		}
		if got, ok := c.Get(key); ok {
			t.Errorf("%s: Get = %q", what, got)
		}
	}
	miss("under another key", other, stored)
	for i := range stored {
		miss("cut short", key, stored[:i])
		stored[i] ^= 1
		miss("a flipped bit", key, stored)
		stored[i] ^= 1
	}
}

func TestTrimDropsOnlyOldEntries(t *testing.T) {
	c, old, fresh := open(t), NewKey([]byte("old")), NewKey([]byte("fresh"))
	c.Put(old, nil)
	c.Put(fresh, nil)
	foreign := filepath.Join(c.dir, "notes.txt")
	if err := os.WriteFile(foreign, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	later := time.Now().Add(2 * keepFor)
	if err := os.Chtimes(c.path(fresh), later, later); err != nil {
		t.Fatal(err)
	}
	c.trim(later)
	if _, ok := c.Get(old); ok {
		t.Error("the old entry is still there")
	}
	if _, ok := c.Get(fresh); !ok {
		t.Error("the fresh entry is gone")
	}
	if _, err := os.Stat(foreign); err != nil {
		t.Error(err)
	}
}
