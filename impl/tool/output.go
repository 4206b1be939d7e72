package tool

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/checkrelay/checkrelay/impl/tool/core"
)

// output is what a tool answered, within its limit.
type output struct {
	json      json.RawMessage
	fullBytes int
	truncated bool
}

type textOutput struct {
	Text       string `json:"text"`
	Truncated  bool   `json:"truncated,omitempty"`
	TotalBytes int    `json:"total_bytes,omitempty"`
}

// truncate encodes a tool's output as an object. Cut JSON is no longer JSON, so
// what is over the limit comes back as text, whatever its type.
func truncate(value any, limit int) (output, error) {
	text, isText := value.(string)
	if !isText {
		encoded, err := encode(value)
		if err != nil {
			return output{}, fmt.Errorf("the tool ran, but its output is not JSON: %w", err)
		}
		if size := len(encoded); size <= limit {
			if encoded[0] != '{' {
				encoded = fmt.Appendf(nil, `{"value":%s}`, encoded)
			}
			return output{json: encoded, fullBytes: size}, nil
		}
		text = string(encoded)
	}
	shown := textOutput{Text: core.Cut(text, limit)}
	if len(shown.Text) < len(text) {
		shown.Truncated, shown.TotalBytes = true, len(text)
	}
	encoded, err := encode(shown)
	return output{encoded, len(text), shown.Truncated}, err
}

// encode is json.Marshal that leaves <, > and & as a model would write them.
func encode(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}
