// Package tool runs an agent's tool calls through one pipeline: look up,
// validate, decide permission, record the intent, run, truncate, record the
// result, answer.
//
// Make a tool from a typed function with [New], or with [NewPlanned] if a person
// should see what it will do. Put tools in a [Registry], and that in a [Pipeline].
// Package toolbox does all this for a workspace, with the standard tools.
package tool
