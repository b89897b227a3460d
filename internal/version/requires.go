package version

import (
	"fmt"

	"github.com/Masterminds/semver/v3"
)

// asUpstream is the number that Sauropod answers to below its own 1.0.0. Manifests have ranges in the upstream
// operator's 0.x numbers: a lower bound asks for fields, which the schema checks, and an upper bound or a pin asks
// that no other operator touch the cluster.
var asUpstream = semver.MustParse("0.999.0")

// Meets says why this build is outside a range of spec.requiresOperatorVersion. An empty range is always met.
func Meets(required string) error { return meets(String(), required) }

func meets(build, required string) error {
	if required == "" {
		return nil
	}
	constraint, err := semver.NewConstraint(required)
	if err != nil {
		return fmt.Errorf("%q is not a version range: %w", required, err)
	}
	constraint.IncludePrerelease = true
	own, err := semver.NewVersion(build)
	if err != nil || own.Major() == 0 {
		own = asUpstream
	}
	if !constraint.Check(own) {
		return fmt.Errorf("this operator counts as version %s, which is outside %q", own, required)
	}
	return nil
}
