// Package core makes every decision of the relay, and no system call.
//
// A [Pair] joins a client to an upstream through two [Direction] queues in one
// shared buffer, and moves bytes by six transitions. A [Table] holds the pairs
// and answers each event of the loop by calling a [System]. Nothing here loops
// or allocates after [NewTable].
//
// To run a relay, use the parent package, which also says what is proved.
// The state is exported so that
// obligations can start from any value of it.
package core
