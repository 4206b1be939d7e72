// Package files holds the tools read, search and edit. Every name and byte that
// they show, in a listing, a suggestion, a diff or an error too, has passed the
// workspace's gate.
//
// The gate's decisions are proved. These tools are tested, not proved.
package files
