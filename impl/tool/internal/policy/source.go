package policy

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A key is a table's header or a setting, as the file spells it.
type key struct {
	name  string // dotted, from the top
	at    int    // its offset in the text
	items []int  // if its value is a list, the offset of each item
}

// keys returns the keys of valid TOML, each table before what it holds.
func keys(text []byte) (all []key) {
	var parser unstable.Parser
	parser.Reset(text)
	table := ""
	for parser.NextExpression() {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			all = append(all, settings(table, node)...)
		} else {
			header := keyOf("", node)
			all, table = append(all, header), header.name+"."
		}
	}
	return all
}

func keyOf(table string, node *unstable.Node) (k key) {
	var names []string
	for parts := node.Key(); parts.Next(); {
		names, k.at = append(names, string(parts.Node().Data)), int(parts.Node().Raw.Offset)
	}
	k.name = table + strings.Join(names, ".")
	return k
}

// settings returns a key, and those of the inline table that is its value, if any.
func settings(table string, node *unstable.Node) []key {
	all := []key{keyOf(table, node)}
	for children := node.Value().Children(); children.Next(); {
		switch child := children.Node(); {
		case child.Kind == unstable.KeyValue:
			all = append(all, settings(all[0].name+".", child)...)
		case child.Kind != unstable.Array:
			all[0].items = append(all[0].items, int(child.Raw.Offset))
		case child.Child() != nil:
			all[0].items = append(all[0].items, int(child.Child().Raw.Offset))
		default:
			all[0].items = append(all[0].items, all[0].at)
		}
	}
	return all
}

func lineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }

// lineOf finds the line of a dotted key's value, or of the item at index if that
// is a list. It answers 0 if the key is not in the text.
func lineOf(text []byte, name string, index int) int {
	for _, k := range keys(text) {
		if k.name == name && index < len(k.items) {
			return lineAt(text, k.items[index])
		} else if k.name == name {
			return lineAt(text, k.at)
		}
	}
	return 0
}

// shapes says what each key takes, since the decoder would say it in Go's types.
var shapes = map[string]string{
	"hide": `a list, such as ["secrets/"]`, "write": `a list, such as ["src"]`, "env": `a list, such as ["PATH"]`,
	"trust": "a table, under the heading [trust]", "deny": "a table, under the heading [deny]",
	"exec": "a table, under the heading [exec]", "approvals": "a table, under the heading [approvals]",
	"trust.risks": `a list, such as ["write"]`, "trust.tools": `a list, such as ["edit"]`,
	"deny.risks": `a list, such as ["write"]`, "deny.tools": `a list, such as ["edit"]`,
	"trust.commands": `a list of lists of words, such as [["go", "test"]]`,
	"deny.commands":  `a list of lists of words, such as [["git", "push"]]`,
	"exec.commands":  `a list, such as ["go"]`, "exec.readable": `a list, such as ["~/sdk"]`,
	"exec.timeout_ms": wholeNumber, "exec.max_timeout_ms": wholeNumber, "exec.max_output_bytes": wholeNumber,
	"exec.allow_tracked_secrets": "true or false, with no quotes", "approvals.expire_minutes": wholeNumber,
}

const wholeNumber = "a whole number, with no quotes or unit"

// describe words the decoder's complaint for the person who typed text.
func describe(err *toml.DecodeError, text []byte) string {
	why := strings.TrimPrefix(err.Error(), "toml: ")
	if name := strings.Join(err.Key(), "."); shapes[name] != "" && strings.HasPrefix(why, "cannot ") {
		return name + " takes " + shapes[name]
	}
	// The decoder names a curly quote or a no-break space by its first byte, as Latin-1.
	line, column := err.Position()
	rest := bytes.Split(text, []byte("\n"))[line-1]
	if r, _ := utf8.DecodeRune(rest[min(column-1, len(rest)):]); r >= utf8.RuneSelf && r != utf8.RuneError {
		return fmt.Sprintf("unexpected character %#U: outside a string, TOML takes only plain quotes and spaces", r)
	}
	return why
}
