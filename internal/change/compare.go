package change

import (
	"errors"

	"github.com/sauropod-operator/sauropod/internal/revision"
)

// Compare lists what differs between two sealed revisions of a group.
func Compare(applied, desired *revision.Revision) (Change, error) {
	return Change{}, errors.ErrUnsupported
}

// EphemeralData lists the data locations that a restart of the revision's pods would wipe.
func EphemeralData(rev *revision.Revision) []revision.Location { return nil }
