package faults

import (
	"slices"
	"testing"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	"github.com/sauropod-operator/sauropod/internal/sandbox/node"
	h "github.com/sauropod-operator/sauropod/test/harness"
)

func TestAStopWhileCellsAreBeingRemovedBringsThemBack(t *testing.T) {
	bothWays(t, func(t *testing.T, w way) {
		c := h.Running(t, storageOnly, w.allow)
		removal := holdCellRemoval(c)
		c.Edit(h.Image(h.Major))
		removal.reached()
		expectValue(c, "//sys/@disable_bundle_controller", "true")

		c.Edit(planNothing)
		c.ExpectHeld(awaitBlocked(c), "TabletNode/default", "Nothing")
		c.ExpectSafe()
		expectCells(c)
		if w.auto {
			c.ExpectRestarted("ds", "hp", "dnd")
		} else {
			c.ExpectRestarted()
		}

		// A spec that stops being valid calls the wave off in the same way.
		c.Mark()
		removal = holdCellRemoval(c)
		c.Edit(w.allow)
		removal.reached()
		c.Edit(func(s *spec) { s.DataNodes[0].Locations[0].Path = "/elsewhere" })
		awaitBlocked(c)
		c.AwaitStalled("InvalidSpec", "spec.dataNodes[0].locations[0].path")
		c.ExpectSafe()
		expectCells(c)
		c.ExpectRestarted()
	})
}

func TestAWaveThatIsStoppingPodsEndsWhateverTheSelectorsSay(t *testing.T) {
	t.Parallel()
	for name, edit := range map[string]func(*spec){"Nothing": planNothing, "onDelete": planDelete} {
		t.Run(name, func(t *testing.T) {
			bothWays(t, func(t *testing.T, w way) {
				c := h.Running(t, storageOnly, w.allow)
				stop := holdStop(c, "tnd-0")
				c.Edit(h.Image(h.Major))
				stop.reached()
				c.Edit(edit)
				awaitSeen(c)
				stop.release()

				if w.auto {
					c.ExpectHeld(awaitBlocked(c), "Master/default")
					c.ExpectRestarted("ds", "hp", "dnd", "tnd")
					c.ExpectSafe()
				} else {
					expectRunning(c, storageWorkloads...)
				}
				expectImage(c, h.Major, "ds", "hp", "dnd", "tnd")
				expectCells(c)
			})
		})
	}
}

func TestAStoppedRollStopsNoFurtherPod(t *testing.T) {
	c := h.Running(t, storageOnly)
	drain := holdDrain(c, "dnd-2")
	c.Edit(func(s *spec) { s.DataNodes[0].Image = h.Patch })
	drain.reached()
	c.Edit(planNothing)
	awaitBlocked(c)
	drain.release()
	c.Poke()
	c.ExpectRestarted("dnd-3")
	c.ExpectSafe()

	c.Edit(h.Everything)
	expectRunning(c, "dnd")
}

func TestARevertGoesBackWhileTheNewMastersAreReadOnly(t *testing.T) {
	bothWays(t, func(t *testing.T, w way) {
		c := h.Running(t, storageOnly, w.allow)
		start := holdStart(c, h.Major, "ms-1", "ms-2")
		c.Edit(h.Image(h.Major))
		start.reached()
		c.Eventually("a new master to run", func() bool {
			return slices.ContainsFunc(c.History(), func(e node.PodEvent) bool { return e.Pod == "ms-0" && e.Kind == node.Started })
		})

		c.Edit(h.Image(h.Old))
		c.AwaitState(ytv1.StateRunning)
		expectImage(c, h.Old, storageWorkloads...)
		c.ExpectSafe()
		expectCells(c)
		h.Equal(c, "replaced pods", len(c.Pods()), len(c.Replaced()))
	})
}

func TestARevertAfterReadOnlyHoldsTheMasters(t *testing.T) {
	bothWays(t, func(t *testing.T, w way) {
		c := h.Running(t, storageOnly, w.allow)
		// Safe mode ends just after read-only, so the wave is still in flight.
		safeMode := holdEndOfSafeMode(c)
		c.Edit(h.Image(h.Major))
		safeMode.reached()
		c.Edit(h.Image(h.Old))
		awaitSeen(c)
		safeMode.release()

		c.ExpectHeld(awaitBlocked(c), "Master/default", "downgrade", "refused")
		expectImage(c, h.Major, storageWorkloads...)
		c.ExpectRestarted(storageWorkloads...)
		c.ExpectSafe()
		expectCells(c)
	})
}

func TestAnUpdateEndsOnceACountThatCannotBeScheduledIsLowered(t *testing.T) {
	bothWays(t, func(t *testing.T, w way) {
		c := h.Running(t, storageOnly, w.allow)
		// Data nodes roll in Auto. Their count is in the masters' config, so a full stop would restart those again.
		workload, fits, count := "tnd", 3, func(s *spec) *int32 { return &s.TabletNodes[0].InstanceCount }
		if w.auto {
			workload, fits, count = "dnd", 4, func(s *spec) *int32 { return &s.DataNodes[0].InstanceCount }
		}
		h.Sandbox.LimitPods(c.Namespace, workload, fits)
		stop := holdStop(c, workload+"-2")
		c.Edit(h.Image(h.Major))
		stop.reached()
		c.Edit(func(s *spec) { *count(s) += 2 })
		awaitSeen(c)
		stop.release()
		c.AwaitWaiting(workload+"-", "Unschedulable")

		c.Edit(func(s *spec) { *count(s) -= 2 })
		expectRunning(c, storageWorkloads...)
		expectImage(c, h.Major, storageWorkloads...)
		expectCells(c)
	})
}

func TestGroupsMayComeAndGoInAFullStop(t *testing.T) {
	c := h.Running(t, fullStop)
	stop := holdStop(c, "ms-0")
	c.Edit(h.Image(h.Major))
	stop.reached()
	c.Edit(func(s *spec) { s.RPCProxies, s.ExecNodes[1].Name = nil, "renamed" })
	awaitSeen(c)
	stop.release()

	c.Await("only the groups of the spec", func(s *ytv1.YtsaurusStatus) bool {
		return s.State == ytv1.StateRunning && !slices.ContainsFunc(s.Groups, func(g ytv1.GroupStatus) bool {
			return g.Component == "RpcProxy" || g.Name == "test"
		})
	})
	h.Equal(c, "ready pods of the new group", 2, h.Group(c, &c.Resource().Status, "ExecNode/renamed").Ready)
	expectImage(c, h.Major, append([]string{"end-renamed"}, coreWorkloads...)...)
	c.ExpectSafe()
	expectCells(c)
}
