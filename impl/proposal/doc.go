// Package proposal lets a run suggest a change to a document, and a person decide
// it sentence by sentence.
//
// Runs [Store.Offer] and [Store.Withdraw] cards. People look at them through
// [Store.List] and [Store.Document], and [Store.Decide]. All state is a fold of
// the ledger, so reopening gives the same cards, and a decision that a crash cut
// short lands exactly once. See docs/proposals.md for the formats.
//
// # Evidence
//
// Proved, on package core, through which every decision passes: for up to three
// slices and three verdicts, verdicts are refused exactly as the table in
// [core.Resolve] says, accepting all gives the text after and accepting nothing
// the text before; and for up to three cards, a save is planned exactly when every
// accepting card is current and their spans are disjoint, each text lands in its
// place, and all other bytes are unchanged. docs/claims.md gives the lengths.
//
// Only tested: splitting and aligning, ids, the gate's part, and random histories
// of offers, decisions, resends, outside edits and crashes against a model.
package proposal
