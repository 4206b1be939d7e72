// Package claim reads the claim files that lie beside a package's harnesses.
package claim

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/tomlfile"
)

// Suffix ends the name of a claim file.
const Suffix = ".claim.toml"

// ReadAll returns the claims in some folders of a module, not yet judged.
// Packages maps each folder to its import path.
func ReadAll(module fs.FS, packages map[string]string) ([]bundle.Claim, error) {
	var claims []bundle.Claim
	for _, folder := range slices.Sorted(maps.Keys(packages)) {
		entries, err := fs.ReadDir(module, folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if !strings.HasSuffix("."+entry.Name(), Suffix) || strings.HasPrefix(entry.Name(), ".") {
				continue
			}
			c := bundle.Claim{Package: packages[folder], Path: path.Join(folder, entry.Name())}
			if err := tomlfile.Read(module, c.Path, &c.Declaration); err != nil {
				return nil, err
			}
			if err := validate(c.Declaration); err != nil {
				return nil, fmt.Errorf("%s: %w", c.Path, err)
			}
			claims = append(claims, c)
		}
	}
	return claims, checkNames(claims)
}

func validate(d bundle.Declaration) error {
	switch {
	case d.Name == "":
		return errors.New("no value for name")
	case len(d.Obligations) == 0:
		return errors.New("the claim rests on nothing: list its obligations under [obligations]")
	case d.Cuts != nil && (len(d.Cuts.Packages) == 0 || len(d.Cuts.IO) == 0 || len(d.Cuts.Functions) == 0):
		return errors.New("[cuts] needs packages, io and functions")
	}
	for _, harness := range slices.Sorted(maps.Keys(d.Obligations)) {
		if len(d.Obligations[harness]) == 0 {
			return fmt.Errorf("no obligation is listed for %s", harness)
		}
	}
	return nil
}

// checkNames makes sure that each name in the report's claims has one meaning.
func checkNames(claims []bundle.Claim) error {
	declared := map[string]string{}
	for _, c := range claims {
		if other, ok := declared[c.Name]; ok {
			return fmt.Errorf("%s: the claim %s is also declared in %s", c.Path, c.Name, other)
		}
		declared[c.Name] = c.Path
	}
	for _, c := range claims {
		for _, flag := range c.FalseFlags {
			if other, ok := declared[flag]; ok {
				return fmt.Errorf("%s: the false flag %s is a claim in %s", c.Path, flag, other)
			}
		}
	}
	return nil
}
