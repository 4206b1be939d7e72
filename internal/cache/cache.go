// Package cache keeps results on disk, under a digest of all that they depend on.
// It is an optimisation only: whatever goes wrong with it is a miss.
package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	suffix  = ".result"
	keepFor = 14 * 24 * time.Hour // since an entry's last use
)

// A Key names an entry.
type Key [sha256.Size]byte

// NewKey returns the key that stands for just these parts, in this order.
func NewKey(parts ...[]byte) Key {
	h := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(h, "%d:", len(part))
		h.Write(part)
	}
	return Key(h.Sum(nil))
}

func (k Key) String() string { return hex.EncodeToString(k[:]) }

// A Cache is a folder of entries, which processes may share. A nil Cache holds nothing.
type Cache struct{ dir string }

// Open returns the cache in $CHECKRELAY_CACHE, or else in the user's cache
// folder, and drops the entries that have long been unused.
func Open() (*Cache, error) {
	dir := os.Getenv("CHECKRELAY_CACHE")
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return nil, err
		}
		dir = filepath.Join(base, "checkrelay")
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	c := &Cache{dir}
	c.trim(time.Now())
	return c, nil
}

func (c *Cache) path(key Key) string { return filepath.Join(c.dir, key.String()+suffix) }

// Get returns an entry, unless it is absent or damaged.
func (c *Cache) Get(key Key) ([]byte, bool) {
	if c == nil {
		return nil, false
	}
	stored, err := os.ReadFile(c.path(key))
	if err != nil || len(stored) < len(key) {
		return nil, false
	}
	data := stored[len(key):]
	if seal := NewKey(key[:], data); !bytes.HasPrefix(stored, seal[:]) {
		return nil, false
	}
	_ = os.Chtimes(c.path(key), time.Time{}, time.Now())
	return data, true
}

// Put stores an entry. A reader that meets it half written finds its seal broken.
func (c *Cache) Put(key Key, data []byte) {
	if c == nil {
		return
	}
	seal := NewKey(key[:], data)
	_ = os.WriteFile(c.path(key), append(seal[:], data...), 0o600)
}

// trim removes old entries, at most once a day.
func (c *Cache) trim(now time.Time) {
	stamp := filepath.Join(c.dir, "trimmed")
	if info, err := os.Stat(stamp); err == nil && now.Sub(info.ModTime()) < 24*time.Hour {
		return
	}
	_ = os.WriteFile(stamp, []byte(now.Format(time.RFC3339)), 0o600)
	entries, _ := os.ReadDir(c.dir)
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && strings.HasSuffix(entry.Name(), suffix) && now.Sub(info.ModTime()) > keepFor {
			_ = os.Remove(filepath.Join(c.dir, entry.Name()))
		}
	}
}
