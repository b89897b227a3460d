package rolling

import (
	"slices"
	"testing"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	h "github.com/sauropod-operator/sauropod/test/harness"
)

func TestAPatchRollsTierByTierAndADowngradeGoesTheOtherWay(t *testing.T) {
	c := h.Running(t, noServices)
	tiers := [][]string{{"ds", "hp", "rp"}, {"sch", "ca"}, {"dnd", "end", "end-test", "tnd"}, {"ms"}}
	workloads := slices.Concat(tiers...)

	calls := countCalls(c)
	c.Edit(h.Image(h.Patch))
	c.AwaitState(ytv1.StateRunning)
	expectTurns(c, tiers...)
	for _, workload := range workloads {
		h.Equal(c, "most pods of "+workload+" away", 1, mostAway(c, workload))
	}
	report := c.YT().Report()
	h.Equal(c, "drains of 4 data, 4 exec and 3 tablet nodes", 11, report.MaintenanceAdded)
	h.Equal(c, "undrained exec nodes", 0, report.UndrainedExecNodes)
	h.Equal(c, "cells removed", 0, report.CellsRemoved)
	h.Equal(c, "snapshots", 0, calls("build_master_snapshots"))
	h.Equal(c, "time without data", 0, report.Downtime.Data)
	h.Equal(c, "time without an HTTP proxy", 0, report.Downtime.API)
	finish(c, workloads...)

	c.Edit(h.Image(h.Old))
	awaitProcedure(c, "TabletNode/default", "Bulk", "older version")
	awaitEnd(c)
	slices.Reverse(tiers)
	expectTurns(c, tiers...)
	finish(c, workloads...)
}

func TestStandbysGoFirst(t *testing.T) {
	c := h.Running(t, execNodes(1), func(s *spec) { s.Schedulers.InstanceCount, s.ControllerAgents.InstanceCount = 2, 2 })
	isActive := func(pod string) bool {
		return entry(c, "//sys/scheduler/instances", pod, "orchid/scheduler/service/connected") == true
	}
	// The highest ordinal would otherwise go first.
	if isActive("sch-0") {
		c.Must(h.Sandbox.KillPod(t.Context(), c.Namespace, "sch-0"))
		c.Eventually("sch-1 to take over", func() bool { return isActive("sch-1") })
		c.Eventually("sch-0 to be back", func() bool { return c.YT().Serving("sch-0") })
		c.Mark()
	}

	c.Edit(relabel("1"), h.Allow(selector{Component: "Schedulers"}, selector{Component: "ControllerAgents"}))
	awaitEnd(c)
	h.Equal(c, "order", []string{"sch-0", "sch-1"}, stoppedOf(c, "sch"))
	h.Equal(c, "most schedulers away", 1, mostAway(c, "sch"))
	h.Equal(c, "most controller agents away", 1, mostAway(c, "ca"))
	finish(c, "sch", "ca")
}
