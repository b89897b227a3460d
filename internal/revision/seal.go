package revision

import "errors"

// Seal names the configs by content, points the pod template at them, and sets PodHash and Fingerprint.
func (r *Revision) Seal() error { return errors.ErrUnsupported }

// SealAdopted is Seal for a revision made from live objects: configs keep their names, and pods get no mark.
func (r *Revision) SealAdopted() error { return errors.ErrUnsupported }

// WithPodsOf returns a sealed copy that keeps the other revision's pods.
func (r *Revision) WithPodsOf(other *Revision) (*Revision, error) { return nil, errors.ErrUnsupported }
