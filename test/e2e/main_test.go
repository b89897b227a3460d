// Package e2e tests the operator on a real control plane, with a simulated node and a simulated YTsaurus.
package e2e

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

// coreWorkloads are those of the example that run coreImage.
var coreWorkloads = []string{"ds", "hp", "rp", "sch", "ca", "dnd", "end", "end-test", "tnd", "ms"}
