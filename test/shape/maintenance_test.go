package shape

import (
	"slices"
	"strings"
	"testing"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	h "github.com/sauropod-operator/sauropod/test/harness"
)

func shutdown(level ytv1.ClusterShutdown) func(*spec) {
	return func(s *spec) { s.ClusterMaintenance = &ytv1.ClusterMaintenance{Shutdown: level} }
}

func endMaintenance(s *spec) { s.ClusterMaintenance = nil }

// runningWorkloads names those with a pod.
func runningWorkloads(c *h.Cluster) string {
	var names []string
	for _, pod := range c.Pods() {
		name, _, _ := strings.Cut(pod.Name, "-")
		names = append(names, name)
	}
	return strings.Join(slices.Compact(names), " ")
}

func TestEachLevelOfMaintenanceStopsMoreAndCanBeLifted(t *testing.T) {
	const all = "ca dnd ds end hp ms qt rp sch tnd yqla ytsaurus"
	c := h.Running(t, h.Nothing)
	claims := claimUIDs(c)
	for _, tc := range []struct {
		level   ytv1.ClusterShutdown
		running string
	}{
		{ytv1.ShutdownCompute, "ca dnd ds hp ms qt rp sch tnd ytsaurus"},
		{ytv1.ShutdownTablets, "ca dnd ds hp ms qt rp sch ytsaurus"},
		{ytv1.ShutdownExceptMasters, "ms"},
		{ytv1.ShutdownEverything, ""},
	} {
		t.Log(tc.level)
		c.Mark()
		c.Edit(shutdown(tc.level))
		c.AwaitState(ytv1.StateMaintenance)
		h.Equal(c, "running under "+string(tc.level), tc.running, runningWorkloads(c))
		if stopped := c.Stopped(); tc.level == ytv1.ShutdownEverything {
			h.Equal(c, "the last to stop", []string{"ms-0", "ms-1", "ms-2"}, slices.Sorted(slices.Values(stopped[len(stopped)-3:])))
			c.ExpectRest()
		}

		settle(c, endMaintenance)
		h.Equal(c, "running after "+string(tc.level), all, runningWorkloads(c))
		c.Eventually("the tablet cells to be good", func() bool {
			health, _ := c.YT().Get("//sys/tablet_cell_bundles/sys/@health")
			return health == "good"
		})
		c.ExpectSafe()
		h.Equal(c, "initialisations", 0, c.YT().Report().Initializations)
	}
	expectClaimsDeleted(c, claims)
}

func TestTheCountOfMastersChangesOnlyWhileAllElseIsShutDown(t *testing.T) {
	c := h.Running(t, storageOnly)
	status := blocked(c, count(masters, 5))
	c.ExpectHeld(status, "Master/default", "spec.primaryMasters", "ExceptMasters")
	c.ExpectHeld(status, "DataNode/default", "spec.primaryMasters")
	c.ExpectHeld(blocked(c, count(masters, 7)), "Master/default", "at most 5", "smaller steps")
	h.Equal(c, "masters", 3, len(podsOf(c, "ms")))
	c.ExpectRestarted()

	for _, peers := range []int{5, 3} {
		c.Mark()
		claims := claimUIDs(c)
		c.Edit(count(masters, int32(peers)), shutdown(ytv1.ShutdownExceptMasters))
		c.AwaitState(ytv1.StateMaintenance)
		h.Equal(c, "pods", peers, len(c.Pods()))
		if steps := c.Operator.Steps(); !slices.Contains(steps, "WaitingForSnapshots") {
			t.Errorf("the masters took no snapshot: %v", steps)
		}

		settle(c, endMaintenance)
		for _, pod := range podsOf(c, "ms") {
			c.Eventually(pod+" to be in the quorum", func() bool { return c.YT().Serving(pod) })
		}
		h.Equal(c, "a data node's config names ms-4", peers == 5, strings.Contains(c.Config("dnd-0"), "ms-4."))
		c.ExpectSafe()
		expectClaimsDeleted(c, claims)
	}
}
