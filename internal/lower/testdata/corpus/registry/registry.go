// Package registry is filled in by a package that only a blank import links.
package registry

var names []string

func Register(name string) bool { names = append(names, name); return true }
func Names() []string           { return names }
