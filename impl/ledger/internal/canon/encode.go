package canon

import (
	"bytes"
	"encoding/base64"
	"slices"
	"unicode/utf8"
)

// Encode returns the canonical form of text, which must be valid JSON. Nothing
// is lost: what has no canonical form becomes an object with one member.
//
//	{"$number":"1.5"}       a number that is not an integer in range, as written
//	{"$base64":"/w=="}      a string that is not valid UTF-8
//	{"$json":"{...}"}       a container, as written, that nests too deep or has
//	                        a repeated key or one that is not UTF-8
//	{"$json_base64":"..."}  the same, where that text is not valid UTF-8
//
// Canonical text is returned itself.
func Encode(text []byte) []byte {
	if value(text, 0, 0) == len(text) {
		return text
	}
	p := parser{text: text}
	root := p.parse(1)
	return root.appendTo(make([]byte, 0, len(text)), 1)
}

// AppendVerbatim appends the $json or $json_base64 stand-in for any bytes.
func AppendVerbatim(dst, text []byte) []byte {
	if utf8.Valid(text) {
		return appendStandIn(dst, "$json", text)
	}
	return appendStandIn(dst, "$json_base64", base64.StdEncoding.AppendEncode(nil, text))
}

// A node is a parsed value.
type node struct {
	key      []byte // unquoted, if the parent is an object
	source   []byte
	children []node // sorted by key in an object
}

type parser struct {
	text []byte
	at   int
}

// skip moves past white space and separators, which valid JSON makes redundant.
func (p *parser) skip() {
	for isSeparator(p.text[p.at]) {
		p.at++
	}
}

func isSeparator(b byte) bool { return b <= ' ' || b == ',' || b == ':' }

func (p *parser) parse(depth int) node {
	p.skip()
	start := p.at
	var children []node
	switch p.text[start] {
	case '{', '[':
		children = p.parseChildren(depth)
	case '"':
		for p.at++; p.text[p.at] != '"'; p.at++ {
			if p.text[p.at] == '\\' {
				p.at++
			}
		}
		p.at++
	default:
		for p.at < len(p.text) && !isSeparator(p.text[p.at]) && !p.atClose() {
			p.at++
		}
	}
	return node{source: p.text[start:p.at], children: children}
}

func (p *parser) atClose() bool { return p.text[p.at] == '}' || p.text[p.at] == ']' }

func (p *parser) parseChildren(depth int) (children []node) {
	keyed := p.text[p.at] == '{'
	p.at++
	for p.skip(); !p.atClose(); p.skip() {
		var key []byte
		if keyed {
			key = Unquote(p.parse(depth).source)
		}
		child := p.parse(depth + 1)
		if child.key = key; depth <= MaxDepth {
			children = append(children, child)
		}
	}
	p.at++
	if keyed {
		slices.SortFunc(children, func(a, b node) int { return bytes.Compare(a.key, b.key) })
	}
	return children
}

// appendTo appends a node that, if it is a container, is the depth'th.
func (n *node) appendTo(dst []byte, depth int) []byte {
	switch open := n.source[0]; {
	case open == '"':
		return AppendText(dst, Unquote(n.source))
	case open == '{' || open == '[':
		if !n.representable(depth) {
			return AppendVerbatim(dst, n.source)
		}
		dst = append(dst, open)
		for i := range n.children {
			if i > 0 {
				dst = append(dst, ',')
			}
			if open == '{' {
				dst = append(AppendString(dst, n.children[i].key), ':')
			}
			dst = n.children[i].appendTo(dst, depth+1)
		}
		return append(dst, n.source[len(n.source)-1])
	case n.staysScalar():
		return append(dst, n.source...)
	}
	return appendStandIn(dst, "$number", n.source)
}

func (n *node) representable(depth int) bool {
	for i, child := range n.children {
		repeated := n.source[0] == '{' && i > 0 && bytes.Equal(child.key, n.children[i-1].key)
		if repeated || !utf8.Valid(child.key) || (depth == MaxDepth && !child.staysScalar()) {
			return false
		}
	}
	return true
}

// staysScalar reports whether the node is neither a container nor in need of a
// stand-in, which is one.
func (n *node) staysScalar() bool {
	if n.source[0] == '"' {
		return utf8.Valid(Unquote(n.source))
	}
	return value(n.source, 0, MaxDepth) == len(n.source)
}
