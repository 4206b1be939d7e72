package tool

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

const maxArgumentDepth = 64

// arguments are a JSON object that has only one reading, so that what is
// validated, shown, recorded and run cannot differ.
type arguments struct {
	text   []byte
	values map[string]any // with numbers as json.Number; nil if text is not such an object
}

func parseArguments(text []byte, limit int) (arguments, error) {
	text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\uFEFF")))
	if len(text) == 0 || string(text) == "null" {
		text = []byte("{}")
	}
	args := arguments{text: text}
	switch {
	case len(text) > limit:
		return args, fmt.Errorf("the arguments have %d bytes, over the limit of %d", len(text), limit)
	case !utf8.Valid(text):
		return args, errors.New("the arguments are not UTF-8")
	case text[0] != '{':
		return args, errors.New("the arguments are not a JSON object")
	case !json.Valid(text):
		return args, fmt.Errorf("the arguments are not valid JSON: %w", json.Unmarshal(text, new(struct{})))
	case hasLoneSurrogate(text):
		return args, errors.New(`the arguments hold half of a \uD800-\uDFFF pair, which is no character`)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	value, err := decodeValue(decoder, maxArgumentDepth)
	args.values, _ = value.(map[string]any)
	return args, err
}

// decodeValue is Decode that refuses repeated keys and deep nesting.
func decodeValue(decoder *json.Decoder, depth int) (any, error) {
	token, err := decoder.Token()
	opening, isContainer := token.(json.Delim)
	if !isContainer {
		return token, err
	}
	if depth == 0 {
		return nil, fmt.Errorf("the arguments nest more than %d deep", maxArgumentDepth)
	}
	object, list := map[string]any{}, []any{}
	for decoder.More() {
		var key string
		if opening == '{' {
			if token, err = decoder.Token(); err != nil {
				return nil, err
			}
			key, _ = token.(string)
			if _, repeated := object[key]; repeated {
				return nil, fmt.Errorf("the key %.80q is given twice", key)
			}
		}
		value, err := decodeValue(decoder, depth-1)
		if err != nil {
			return nil, err
		}
		if opening == '{' {
			object[key] = value
		} else {
			list = append(list, value)
		}
	}
	if _, err := decoder.Token(); err != nil || opening == '[' {
		return list, err
	}
	return object, nil
}

var surrogateEscape = regexp.MustCompile(`(?i)^\\ud(?:[89ab]..(\\ud[c-f]..)?|[c-f])`)

// hasLoneSurrogate finds in valid JSON what encoding/json would silently turn
// into U+FFFD, and a tool would then write to a file.
func hasLoneSurrogate(text []byte) bool {
	for {
		at := bytes.IndexByte(text, '\\')
		if at < 0 {
			return false
		}
		text = text[at:]
		length := 2
		if text[1] == 'u' {
			if found := surrogateEscape.FindSubmatch(text[:min(len(text), 12)]); found != nil {
				if found[1] == nil {
					return true
				}
				length = len(found[0])
			}
		}
		text = text[length:]
	}
}

// accept checks the arguments against the schema, and binds the tool to them.
func (r *registered) accept(args arguments) (planner, error) {
	var instance map[string]any // the validator wants numbers as float64
	if err := json.Unmarshal(args.text, &instance); err != nil {
		return nil, describeDecoding(err)
	}
	// Models often send null for an argument that they mean to leave out.
	maps.DeleteFunc(instance, func(name string, value any) bool {
		property := r.Schema.Properties[name]
		return value == nil && property != nil && (property.Type != "" && property.Type != "null" || !slices.Contains(r.Schema.Required, name))
	})
	if err := r.schema.Validate(instance); err != nil {
		return nil, errors.New(schemaNoise.Replace(wrongType.ReplaceAllString(err.Error(), " has type $1")))
	}
	planner, err := r.bind(args.text)
	if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); mismatch {
		planner, err = r.bind(withoutZeroFractions(args.text))
	}
	return planner, describeDecoding(err)
}

var (
	schemaNoise = strings.NewReplacer("validating root: ", "", "validating /properties/", "argument ",
		"unexpected additional properties", "unknown arguments", "required: missing properties:", "missing arguments")
	// wrongType matches the value too, which may be long enough to push the types out of the message.
	wrongType = regexp.MustCompile(`(?s): type: .* has type ("\w+", want)`)

	stringOrNumber = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[-\d][-+.\deE]*`)
	zeroFraction   = regexp.MustCompile(`^(-?\d+)\.0+$`)
)

// withoutZeroFractions respells 20.0 as 20 in valid JSON. Some hosts send every
// number so, and it is an integer to JSON Schema, but not to encoding/json.
func withoutZeroFractions(text []byte) []byte {
	return stringOrNumber.ReplaceAllFunc(text, func(token []byte) []byte { return zeroFraction.ReplaceAll(token, []byte("$1")) })
}

func describeDecoding(err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("the %.80s does not fit %s (%s)", mismatch.Value, strings.TrimSpace("argument "+mismatch.Field), mismatch.Type)
	}
	return err
}

// usage says in one line what the tool takes.
func (r *registered) usage() string {
	names := r.Schema.PropertyOrder
	if len(names) != len(r.Schema.Properties) {
		names = slices.Sorted(maps.Keys(r.Schema.Properties))
	}
	if len(names) == 0 {
		return "send a JSON object that fits the tool's schema"
	}
	described := make([]string, len(names))
	for i, name := range names {
		var notes []string
		if property := r.Schema.Properties[name]; property != nil && property.Type != "" {
			notes = append(notes, property.Type)
		}
		if slices.Contains(r.Schema.Required, name) {
			notes = append(notes, "required")
		}
		if described[i] = name; len(notes) > 0 {
			described[i] += " (" + strings.Join(notes, ", ") + ")"
		}
	}
	return "send a JSON object with " + strings.Join(described, ", ")
}
