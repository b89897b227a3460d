// Package suggest finds the name that someone probably meant to type.
package suggest

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known name closest to word, ignoring case, and false if none is close enough to be a
// likely typo. The order of known does not matter: of equally close names, the first in the alphabet wins.
func Nearest(word string, known []string) (string, bool) {
	word = strings.ToLower(word)
	// Two edits cover a swap of letters; longer words get more.
	limit := min(max(2, len(word)/3), len(word)-1)
	best, found := "", false
	for _, name := range known {
		if gap := len(name) - len(word); gap > limit || -gap > limit {
			continue
		}
		distance := levenshtein.ComputeDistance(word, strings.ToLower(name))
		if distance < limit || distance == limit && (!found || name < best) {
			best, found, limit = name, true, distance
		}
	}
	return best, found
}
