// Package gate decides whether a path that a model chose may be opened.
//
// A workspace is a root folder, an [Address] is a path relative to it, and an
// area is an address's first segment. A path passes if it parses, is not
// reserved and is open under the read [Bound], both as it is written and at the
// place where its links lead.
//
// [Gate] holds the decisions and does no I/O of its own. [Workspace] puts one
// over a real folder and opens what it lets through; [Workspace.FS] does the
// same for any code that reads an [io/fs.FS].
//
// # Evidence
//
// For any rules and any disk, the decisions of [Gate] never panic and agree with
// an independent model. That is proved for strings of up to 16 bytes in [Parse],
// [IsReserved], [Gate.Judge] and [Gate.Admit]; in [Gate.Land], for addresses of
// up to 3 bytes with link targets of up to 5, and for one link with a target of
// up to 14. docs/claims.md has all the bounds. Longer paths, and all of
// [Workspace], are only tested: on random trees, and while links are swapped.
//
// The gate judges names. It does not see through hard links or bind mounts, and
// does not stop someone else from moving a protected file to an open name.
package gate
