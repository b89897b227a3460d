// Package shape tests changes of a cluster's shape end to end: volumes, counts, groups, drift and Secrets.
// The control plane is real, and the node and YTsaurus are simulated.
package shape

import (
	"os"
	"testing"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	"github.com/sauropod-operator/sauropod/test/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }

type (
	spec     = ytv1.YtsaurusSpec
	selector = ytv1.UpdateSelector
)
