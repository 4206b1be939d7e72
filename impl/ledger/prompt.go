package ledger

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"github.com/zeebo/blake3"

	"github.com/checkrelay/checkrelay/impl/fault"
)

const actionRebuild = "rebuild a prompt"

// A promptSegment is one part of a prompt_assembled payload. Its pointers tell
// a missing member from a zero.
type promptSegment struct {
	Hash    *Hash          `json:"hash"`
	Sources []promptSource `json:"sources"`
}

type promptSource struct {
	Addr    string  `json:"addr"`
	Kept    *uint64 `json:"kept"`
	Marker  *bool   `json:"marker"`
	Dropped *uint64 `json:"dropped"`
	Hash    *Hash   `json:"hash"` // of the whole file; optional
}

// RebuildPrompt builds the four segments of a prompt_assembled payload again
// from the files that read returns, to show that those have not drifted.
//
// A segment's text is the first kept bytes of each source, then
// "[truncated: <dropped> bytes]" if its marker is set, with a blank line before
// a source whenever the text so far is not empty. Text or a whole file with
// another hash than the recorded one is E_CAS_CORRUPT, a source for which read
// returns fs.ErrNotExist is E_PATH_NOT_FOUND, and a payload of another shape is
// E_INVALID_ARGS.
func RebuildPrompt(payload []byte, read func(addr string) ([]byte, error)) ([4][]byte, error) {
	var texts [4][]byte
	segments, err := parsePrompt(payload)
	if err != nil {
		return texts, fault.New(fault.InvalidArgs, actionRebuild, err.Error(), "give the data of a prompt_assembled record")
	}
	for i, segment := range segments {
		for _, source := range segment.Sources {
			if texts[i], err = source.appendTo(texts[i], read); err != nil {
				return [4][]byte{}, err
			}
		}
		if blake3.Sum256(texts[i]) != *segment.Hash {
			return [4][]byte{}, drifted(fmt.Sprintf("segment %d does not have the recorded hash", i))
		}
	}
	return texts, nil
}

func parsePrompt(payload []byte) ([]promptSegment, error) {
	var prompt struct {
		Segments []promptSegment `json:"segments"`
	}
	if err := json.Unmarshal(payload, &prompt); err != nil {
		return nil, err
	}
	if len(prompt.Segments) != 4 {
		return nil, fmt.Errorf("it has %d segments, not 4", len(prompt.Segments))
	}
	for i, segment := range prompt.Segments {
		if segment.Hash == nil || segment.Sources == nil {
			return nil, fmt.Errorf("segment %d lacks hash or sources", i)
		}
		for j, source := range segment.Sources {
			if !isAddress(source.Addr) || source.Kept == nil || source.Marker == nil || source.Dropped == nil {
				return nil, fmt.Errorf("source %d of segment %d lacks a valid addr, kept, marker or dropped", j, i)
			}
		}
	}
	return prompt.Segments, nil
}

func (s promptSource) appendTo(text []byte, read func(string) ([]byte, error)) ([]byte, error) {
	file, err := read(s.Addr)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fault.New(fault.PathNotFound, actionRebuild, fmt.Sprintf("the source %q is missing", s.Addr), "restore it")
	case err != nil:
		return nil, storageError(actionRebuild, err)
	case uint64(len(file)) < *s.Kept:
		return nil, drifted(fmt.Sprintf("%q is shorter than the %d bytes that were kept", s.Addr, *s.Kept))
	case s.Hash != nil && blake3.Sum256(file) != *s.Hash:
		return nil, drifted(fmt.Sprintf("%q does not have the recorded hash", s.Addr))
	}
	if len(text) > 0 {
		text = append(text, "\n\n"...)
	}
	text = append(text, file[:*s.Kept]...)
	if *s.Marker {
		text = fmt.Appendf(text, "[truncated: %d bytes]", *s.Dropped)
	}
	return text, nil
}

func drifted(subject string) error {
	return fault.New(fault.CASCorrupt, actionRebuild, subject, "the sources have changed since; rebuild from the versions of that time")
}
