package document

import (
	"encoding/hex"

	"github.com/zeebo/blake3"
)

// A Version is the BLAKE3-256 hash of a document's bytes.
type Version [32]byte

// VersionOf returns the version of a document that holds content.
func VersionOf(content []byte) Version { return blake3.Sum256(content) }

// String returns the version as 64 lower-case hex digits.
func (v Version) String() string { return hex.EncodeToString(v[:]) }
