package core

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

type verdictJSON struct {
	Slice   *int            `json:"slice"`
	Verdict json.RawMessage `json:"verdict"`
}

type amendmentJSON struct {
	Amend struct {
		Text *string `json:"text"`
	} `json:"amend"`
}

// MarshalJSON writes the form that [Verdict] shows.
func (v Verdict) MarshalJSON() (text []byte, err error) {
	text = []byte(`"accept"`)
	if v.Amend {
		var amendment amendmentJSON
		amendment.Amend.Text = &v.Text
		if text, err = json.Marshal(amendment); err != nil {
			return nil, err
		}
	}
	return json.Marshal(verdictJSON{&v.Slice, text})
}

// UnmarshalJSON reads only that form: a verdict that was misspelt must not
// pass for an acceptance.
func (v *Verdict) UnmarshalJSON(text []byte) error {
	var outer verdictJSON
	if err := decodeStrictly(text, &outer); err != nil {
		return err
	}
	if outer.Slice == nil {
		return errors.New(`a verdict has no "slice"`)
	}
	var amendment amendmentJSON
	switch {
	case string(outer.Verdict) == `"accept"`:
		*v = Verdict{Slice: *outer.Slice}
	case decodeStrictly(outer.Verdict, &amendment) == nil && amendment.Amend.Text != nil:
		*v = Verdict{Slice: *outer.Slice, Amend: true, Text: *amendment.Amend.Text}
	default:
		return fmt.Errorf(`the verdict on slice %d is neither "accept" nor {"amend": {"text": "..."}}`, *outer.Slice)
	}
	return nil
}

func decodeStrictly[T any](text []byte, into *T) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}
