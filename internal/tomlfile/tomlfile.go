// Package tomlfile reads the TOML files that people write by hand.
package tomlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// MaxSize is the size in bytes of the largest file that Read accepts.
const MaxSize = 1 << 20

// Read decodes the named file into v. A key that v lacks is an error, though
// the other keys are still stored. Errors give the file and, if known, the line.
func Read[T any](fsys fs.FS, name string, v *T) error {
	f, err := fsys.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, MaxSize+1))
	if err != nil {
		return err
	}
	if len(data) > MaxSize {
		return fmt.Errorf("%s is over the limit of %d MiB", name, MaxSize>>20)
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))

	err = toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(v)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		return fmt.Errorf("%s:%d: unknown key %q", name, line, strings.Join(first.Key(), "."))
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return fmt.Errorf("%s:%d: %w", name, line, err)
	}
	var table map[string]any
	if err == nil {
		err = toml.Unmarshal(data, &table)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if key := miscased(table, reflect.TypeFor[T]()); key != "" {
		return fmt.Errorf("%s: unknown key %q: keys are in lower case", name, key)
	}
	return nil
}

// miscased returns a key of table that is no tag of the struct t as it is spelled.
// The decoder ignores case, so Mutants would silently replace the list under mutants.
func miscased(table map[string]any, t reflect.Type) string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return "" // a map's keys are the writer's own
	}
	fields := reflect.VisibleFields(t)
	for _, key := range slices.Sorted(maps.Keys(table)) {
		i := slices.IndexFunc(fields, func(f reflect.StructField) bool { return f.Tag.Get("toml") == key })
		if i < 0 {
			return key
		}
		inner, _ := table[key].(map[string]any)
		if below := miscased(inner, fields[i].Type); below != "" {
			return key + "." + below
		}
	}
	return ""
}
