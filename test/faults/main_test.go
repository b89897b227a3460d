// Package faults tests that no edit, bad input, crash or outage leaves an update stuck or a cluster damaged. The
// control plane is real; the node and YTsaurus are simulated.
package faults

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	h "github.com/sauropod-operator/sauropod/test/harness"
)

func TestMain(m *testing.M) { os.Exit(h.Main(m)) }

type (
	spec     = ytv1.YtsaurusSpec
	selector = ytv1.UpdateSelector
)

// The workloads that run coreImage, in the example and in its storage part.
var (
	coreWorkloads    = []string{"ds", "hp", "rp", "sch", "ca", "dnd", "end", "end-test", "tnd", "ms"}
	storageWorkloads = []string{"ds", "hp", "dnd", "tnd", "ms"}
)

// storageOnly cuts the example down to the groups that have debts, and the way in.
func storageOnly(s *spec) {
	s.RPCProxies, s.ExecNodes, s.Schedulers, s.ControllerAgents, s.QueryTrackers, s.YQLAgents, s.UI = nil, nil, nil, nil, nil, nil, nil
}

func updatePlan(entry ytv1.UpdatePlanEntry) func(*spec) {
	return func(s *spec) {
		s.UpdateSpec = ytv1.UpdateSpec{UpdatePlan: []ytv1.UpdatePlanEntry{entry}, UpdatePolicy: s.UpdatePolicy}
	}
}

var (
	// fullStop makes a change of major version one Bulk wave of everything.
	fullStop    = updatePlan(ytv1.UpdatePlanEntry{Class: "Everything"})
	planNothing = updatePlan(ytv1.UpdatePlanEntry{Class: "Nothing"})
	planDelete  = updatePlan(ytv1.UpdatePlanEntry{Class: "Everything", Strategy: &ytv1.UpdatePlanStrategy{OnDelete: &ytv1.Chosen{}}})
	bulkMasters = h.Allow(selector{Group: ytv1.GroupMasters, Strategy: ytv1.StrategyBulk})
)

// way is how an upgrade is run.
type way struct {
	name  string
	allow func(*spec)
	auto  bool
}

func bothWays(t *testing.T, test func(*testing.T, way)) {
	t.Parallel()
	for _, w := range []way{{"full stop", fullStop, false}, {"Auto", h.Everything, true}} {
		t.Run(w.name, func(t *testing.T) { test(t, w) })
	}
}

// awaitBlocked waits until all that may be done is done, and the rest is held.
func awaitBlocked(c *h.Cluster) *ytv1.YtsaurusStatus {
	c.T.Helper()
	return c.Await("the update to be held", func(s *ytv1.YtsaurusStatus) bool {
		return s.State == ytv1.StateUpdateBlocked && s.UpdateStatus.State == "" && len(s.UpdateStatus.Debts) == 0
	})
}

// awaitSeen waits until the operator has acted on the last edit.
func awaitSeen(c *h.Cluster) *ytv1.YtsaurusStatus {
	c.T.Helper()
	return c.Await("the edit to be seen", func(*ytv1.YtsaurusStatus) bool { return true })
}

// expectRunning waits for the end of an update, and checks that it was safe and replaced these pods, once each.
func expectRunning(c *h.Cluster, restarted ...string) {
	c.T.Helper()
	h.Equal(c, "debts", nil, c.AwaitState(ytv1.StateRunning).UpdateStatus.Debts)
	c.ExpectRestarted(restarted...)
	c.ExpectSafe()
}

// expectUntouched checks that further passes stop nothing, and that there has been no downtime.
func expectUntouched(c *h.Cluster) {
	c.T.Helper()
	c.Poke()
	c.ExpectRestarted()
	c.ExpectSafe()
	expectNoDowntime(c)
}

func expectNoDowntime(c *h.Cluster) {
	c.T.Helper()
	if report := c.YT().Report(); report.CellsRemoved > 0 || report.Downtime.Writes > 0 {
		c.T.Errorf("%d cells were removed, and writes were down for %s", report.CellsRemoved, report.Downtime.Writes)
	}
}

func expectImage(c *h.Cluster, image string, workloads ...string) {
	c.T.Helper()
	for _, pod := range c.Pods() {
		if slices.Contains(workloads, strings.TrimSuffix(pod.GenerateName, "-")) && pod.Spec.Containers[0].Image != image {
			c.T.Errorf("%s runs %s, want %s", pod.Name, pod.Spec.Containers[0].Image, image)
		}
	}
}

func expectValue(c *h.Cluster, path, want string) {
	c.T.Helper()
	if got, err := c.YT().Get(path); err != nil || fmt.Sprint(got) != want {
		c.T.Errorf("%s is %v (%v), want %s", path, got, err, want)
	}
}

// expectCells checks that there is one set of tablet cells, no more and no less.
func expectCells(c *h.Cluster) {
	c.T.Helper()
	for _, bundle := range []string{"sys", "default"} {
		expectValue(c, "//sys/tablet_cell_bundles/"+bundle+"/@tablet_cell_count", "1")
	}
}

func expectWords(c *h.Cluster, text string, words ...string) {
	c.T.Helper()
	if !h.HasAll(text, words...) {
		c.T.Errorf("want %q in: %s", words, text)
	}
}
