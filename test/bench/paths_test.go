package bench

import (
	"time"

	"github.com/sauropod-operator/sauropod/internal/sandbox/node"
)

// The critical paths of updates of the example, as sums of the delays. docs/performance.md explains each term.

var delays = node.BenchDelays()

// restart takes a pod from its deletion to being back in YTsaurus.
func restart() time.Duration { return delays.PodStop + delays.PodStart + delays.YTsaurus.Registration }

func proxiesPath() time.Duration { return 2 * restart() }

// pathToNodes has the probe of the new image, the proxies, and the scheduler with its two migrations.
func pathToNodes() time.Duration { return delays.JobRun + proxiesPath() + restart() + 2*delays.JobRun }

// dataAndExecNodes roll side by side: one group of 4, and groups of 2.
func dataAndExecNodes() time.Duration { return max(4*restart(), 2*(delays.YTsaurus.Drain+restart())) }

func patchPath() time.Duration {
	tabletNodes := 3 * (delays.YTsaurus.CellMove + restart())
	masters := 3*(delays.PodStop+delays.PodStart) + delays.YTsaurus.LeaderSwitch
	return pathToNodes() + max(dataAndExecNodes(), tabletNodes) + masters
}

func majorPath() time.Duration {
	tabletNodes := 2*delays.YTsaurus.CellMove + restart()
	masters := delays.YTsaurus.Snapshot + delays.PodStop + delays.PodStart + delays.YTsaurus.Election
	return pathToNodes() + dataAndExecNodes() + tabletNodes + masters
}
