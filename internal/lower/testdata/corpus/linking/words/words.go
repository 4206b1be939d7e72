// Package words has nothing to initialise.
package words

const Eager = "eager"
