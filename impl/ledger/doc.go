// Package ledger keeps an append-only, hash-chained record of what happened.
//
// A ledger is a folder of files of JSON lines, each of which holds the BLAKE3
// hash of the line before. The format is that of the sprawling runtime, and
// docs/ledger.md specifies it.
//
// To write, [Open] the folder and [Ledger.Append]. [Follow] folds the records
// into state of your own, and [Ledger.Update] appends on the condition of that
// state. None of these costs the whole history, and several processes can do
// them at once. To check a ledger without changing it, use [Audit], [Verify] or
// [Fold], which read every line and trust no snapshot.
//
// # Evidence
//
// Proved, on package chain, which judges every line that is read or written:
// for any envelope, cursor and hash, a line gets the model's verdict, and the
// cursor advances exactly when it is accepted or ignored; and for up to four
// calls and results over two runs and two ids or none, the dangling calls are
// the model's. After up to three, recovery closes exactly those of dead runs.
//
// Only tested: the scanner that turns bytes into an envelope, the encoder,
// snapshots, locking, and durability under a simulated crash or failure at every
// disk operation.
//
// Assumed: BLAKE3 has no collisions, a sync that succeeds is durable, a crash
// keeps a prefix of what was not synced, and every writer takes the append lock.
package ledger
