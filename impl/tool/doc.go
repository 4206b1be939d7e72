// Package tool runs an agent's tool calls through one pipeline: look up,
// validate, decide permission, record the intent, run, truncate, record the
// result, answer.
//
// Make a tool from a typed function with [New], or with [NewPlanned] if a person
// should see what it will do. Put tools in a [Registry], and that in a [Pipeline].
// Package toolbox does all this for a workspace, with the standard tools.
//
// # Evidence
//
// Proved, on package core, which every call runs: for any outcome of each stage, a
// tool runs at most once, and only after validation, permission and a recorded
// intent, and each call gets one true result record unless the ledger fails. For a
// risk's name of up to 12 bytes, an unknown risk is denied and a deny beats a trust.
// A cut of up to 1 GiB of output keeps a prefix within the limit and splits no
// character; that it is the longest such prefix is proved up to 8 bytes.
//
// Only tested: the stages themselves (validation, rules, profiles, approvals,
// redaction and timeouts), concurrent calls and crashes.
package tool
