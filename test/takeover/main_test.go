// Package takeover_test starts the operator on clusters that it did not make, or no longer remembers. YTsaurus is simulated.
package takeover_test

import (
	"os"
	"testing"

	"github.com/sauropod-operator/sauropod/test/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }
