package e2e

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	"github.com/sauropod-operator/sauropod/internal/sandbox/ytsim"
	h "github.com/sauropod-operator/sauropod/test/harness"
)

const newTracker = "ghcr.io/ytsaurus/query-tracker:0.1.3"

func newTrackerImage(s *spec) { s.QueryTrackers.Image = newTracker }

func bulk(component string) selector {
	return selector{Component: component, Strategy: ytv1.StrategyBulk}
}

func TestOnlyTheSelectedGroupsUpdate(t *testing.T) {
	const archive, trackerState, oldTracker = "init_operations_archive", "init_query_tracker_state", "ghcr.io/ytsaurus/query-tracker:0.1.2"
	for _, tc := range []struct {
		name       string
		selectors  []selector
		restarted  []string
		steps      string
		migrations []ytsim.Migration
		cells      int
	}{
		{
			name:       "HTTP proxies with query trackers",
			selectors:  []selector{{Component: "HttpProxies"}, {Component: "querytracker"}},
			restarted:  []string{"hp", "qt"},
			steps:      "PodsUpdate PodsUpdate QTStateUpdatingPrepare QTStateUpdate",
			migrations: []ytsim.Migration{{Program: trackerState, Image: newTracker}},
		},
		{
			name:      "one named exec group",
			selectors: []selector{{Component: "ExecNodes", Name: "test"}},
			restarted: []string{"end-test"},
			steps:     "PodsUpdate",
		},
		{
			name:      "masters only",
			selectors: []selector{{Group: ytv1.GroupMasters}},
			restarted: []string{"ms"},
			steps:     "PodsUpdate",
		},
		{
			name:      "masters in Bulk",
			selectors: []selector{bulk("Master")},
			restarted: []string{"ms"},
			steps:     "PossibilityCheck SafeModeEnabled Snapshots PodsRemoval PodsCreation MasterExitReadOnly SafeModeDisabled",
		},
		{
			name:      "masters with HTTP proxies in Bulk",
			selectors: []selector{bulk("Master"), bulk("HttpProxy")},
			restarted: []string{"ms", "hp"},
			steps:     "PossibilityCheck SafeModeEnabled Snapshots PodsRemoval PodsCreation MasterExitReadOnly SafeModeDisabled PodsCreation",
		},
		{
			name:      "tablet nodes only",
			selectors: []selector{{Component: "TabletNodes"}},
			restarted: []string{"tnd"},
			steps:     "PodsUpdate",
		},
		{
			name:      "tablet nodes in Bulk",
			selectors: []selector{bulk("TabletNodes")},
			restarted: []string{"tnd"},
			steps: "PossibilityCheck TabletCellsSaving TabletCellsRemovingStart TabletCellsRemoved PodsRemoval PodsCreation " +
				"TabletCellsRecovery",
			cells: 2,
		},
		{
			name:      "scheduler only",
			selectors: []selector{{Component: "Scheduler"}},
			restarted: []string{"sch"},
			steps:     "PodsUpdate OpArchiveUpdatingPrepare OpArchiveUpdate QTStateUpdatingPrepare QTStateUpdate",
			// The query tracker is held, so its migration runs the image that it has.
			migrations: []ytsim.Migration{{Program: archive, Image: h.Patch}, {Program: trackerState, Image: oldTracker}},
		},
		{
			name:       "stateless without exec nodes",
			selectors:  []selector{{Group: ytv1.GroupStateless}, {Component: "ExecNodes", Update: ptr.To(false)}, {Component: "Scheduler", Update: ptr.To(false)}},
			restarted:  []string{"ds", "hp", "rp", "ca", "qt"},
			steps:      "PodsUpdate PodsUpdate PodsUpdate QTStateUpdatingPrepare QTStateUpdate",
			migrations: []ytsim.Migration{{Program: trackerState, Image: newTracker}},
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			c := h.Running(t)
			c.Edit(h.Image(h.Patch), newTrackerImage, h.Allow(tc.selectors...))
			c.Await("the selected groups", func(s *ytv1.YtsaurusStatus) bool {
				return s.State == ytv1.StateUpdateBlocked && s.UpdateStatus.State == ""
			})
			c.ExpectRestarted(tc.restarted...)
			c.ExpectSafe()
			h.Equal(c, "steps", tc.steps, shortSteps(c))
			report := c.YT().Report()
			h.Equal(c, "migrations", tc.migrations, report.Migrations)
			h.Equal(c, "cells removed and created", [2]int{tc.cells, tc.cells}, [2]int{report.CellsRemoved, report.CellsCreated})
		})
	}
}

func shortSteps(c *h.Cluster) string {
	return strings.ReplaceAll(strings.Join(c.Operator.Steps(), " "), "WaitingFor", "")
}

func TestEverythingUpdates(t *testing.T) {
	for _, tc := range []struct {
		name  string
		allow func(*spec)
		steps string
	}{
		{"Auto", h.Everything, "PodsUpdate PodsUpdate OpArchiveUpdatingPrepare OpArchiveUpdate QTStateUpdatingPrepare QTStateUpdate PodsUpdate " +
			"PossibilityCheck TabletCellsSaving TabletCellsRemovingStart TabletCellsRemoved PodsRemoval PodsCreation TabletCellsRecovery " +
			"PossibilityCheck SafeModeEnabled Snapshots PodsRemoval PodsCreation MasterExitReadOnly SafeModeDisabled"},
		{"Bulk", h.Allow(selector{Group: ytv1.GroupEverything, Strategy: ytv1.StrategyBulk}), fullStop},
		{"updatePlan", func(s *spec) {
			s.UpdateSpec = ytv1.UpdateSpec{UpdatePlan: []ytv1.UpdatePlanEntry{{Class: "Everything"}}}
		}, fullStop},
	} {
		t.Run(tc.name, func(t *testing.T) {
			c := h.Running(t)
			c.Edit(h.Image(h.Major), tc.allow)
			c.AwaitState(ytv1.StateRunning)
			c.ExpectRestarted(coreWorkloads...)
			c.ExpectSafe()
			h.Equal(c, "steps", tc.steps, shortSteps(c))
			expectImage(c, h.Major, coreWorkloads...)
			c.ExpectRest()
		})
	}
}

const fullStop = "PossibilityCheck SafeModeEnabled TabletCellsSaving TabletCellsRemovingStart TabletCellsRemoved Snapshots PodsRemoval " +
	"PodsCreation MasterExitReadOnly SafeModeDisabled PodsCreation TabletCellsRecovery " +
	"OpArchiveUpdatingPrepare OpArchiveUpdate QTStateUpdatingPrepare QTStateUpdate"

func expectImage(c *h.Cluster, image string, workloads ...string) {
	c.T.Helper()
	for _, pod := range c.Pods() {
		if slices.Contains(workloads, strings.TrimSuffix(pod.GenerateName, "-")) && pod.Spec.Containers[0].Image != image {
			c.T.Errorf("%s runs %s, want %s", pod.Name, pod.Spec.Containers[0].Image, image)
		}
	}
}

func TestAHeldUpdateIsExplainedOnceAndThenRests(t *testing.T) {
	c := h.Running(t, h.Allow())
	c.Edit(h.Image(h.Patch))
	status := c.AwaitState(ytv1.StateUpdateBlocked)
	c.ExpectHeld(status, "ExecNode/test", "containers[ytserver].image", "{component: ExecNodes, name: test}")
	h.Equal(c, "the query tracker", ytv1.GroupUpToDate, h.Group(c, status, "QueryTracker/default").State)
	c.AwaitEvent("UpdateBlocked", "is held", "updateSelectors")
	c.ExpectRest()
	h.Equal(c, "UpdateBlocked Events", 1, len(c.Events("UpdateBlocked")))
	c.ExpectRestarted()

	c.Edit(h.Image(h.Old))
	c.AwaitState(ytv1.StateRunning)
	c.ExpectRestarted()
}

func TestADeprecatedSpellingWorksAndIsReportedOnce(t *testing.T) {
	c := h.Running(t, h.Allow(), func(s *spec) { s.UpdateSelector = ytv1.LegacyExecNodesOnly })
	c.Edit(h.Image(h.Patch))
	c.AwaitState(ytv1.StateUpdateBlocked)
	c.ExpectRestarted("end", "end-test")
	c.ExpectRest()
	deprecations := slices.DeleteFunc(c.Events("SpecWarning"), func(message string) bool { return !strings.Contains(message, "deprecated") })
	h.Equal(c, "Events", []string{"spec.updateSelector is deprecated: use spec.updateSelectors"}, deprecations)
}

func TestAMistypedNameIsReported(t *testing.T) {
	c := h.Running(t)
	c.Edit(h.Image(h.Patch), h.Allow(selector{Group: ytv1.GroupEverything}, selector{Component: "ExecNodes", Name: "tset", Update: ptr.To(false)}))
	status := c.AwaitState(ytv1.StateUpdateBlocked)
	if warnings := strings.Join(status.Warnings, "\n"); !h.HasAll(warnings, "spec.updateSelectors[1].name", "tset", "test") {
		t.Errorf("the warnings do not name the field and the valid names:\n%s", warnings)
	}
	c.ExpectHeld(status, "RpcProxy/default", "spec.updateSelectors[1]", "stops all updates")
	c.Poke()
	c.ExpectRestarted()
}

func TestAFailingGateKeepsAnUpdateFromStartingAndClearsByItself(t *testing.T) {
	for _, tc := range []struct {
		gate  ytv1.Gate
		set   func(yt *ytsim.Cluster, broken bool)
		allow selector
	}{
		{ytv1.GateNoLostVitalChunks, chunkFault(ytsim.LostVitalChunks), bulk("RpcProxies")},
		{ytv1.GateNoQuorumMissingChunks, chunkFault(ytsim.QuorumMissingChunks), selector{Component: "RpcProxies"}},
		{ytv1.GateBundlesHealthy, bundleFault, bulk("TabletNodes")},
		{ytv1.GateMasterQuorum, func(yt *ytsim.Cluster, broken bool) { yt.SetPeerInactive("ms-1", broken) }, bulk("Masters")},
	} {
		t.Run(string(tc.gate), func(t *testing.T) {
			c := h.Running(t)
			tc.set(c.YT(), true)
			c.Edit(h.Allow(tc.allow), func(s *spec) { s.PodLabels = map[string]string{"team": "storage"} })
			c.AwaitWaiting("ImpossibleToStart", string(tc.gate))
			c.Poke()
			c.ExpectRestarted()
			c.ExpectSafe()

			tc.set(c.YT(), false)
			c.AwaitEvent("UpdateFinished")
			if len(c.Replaced()) == 0 {
				t.Error("nothing was updated")
			}
			c.ExpectSafe()
		})
	}
}

func chunkFault(counter ytsim.ChunkCounter) func(*ytsim.Cluster, bool) {
	return func(yt *ytsim.Cluster, broken bool) { yt.SetChunkCount(counter, map[bool]int{true: 7}[broken]) }
}

func bundleFault(yt *ytsim.Cluster, broken bool) {
	yt.SetBundleHealth("sys", map[bool]string{true: "failed"}[broken])
}

func TestAnInvalidSpecStallsAndTouchesNothing(t *testing.T) {
	c := h.Running(t)
	c.Edit(h.Image(h.Patch), func(s *spec) {
		s.DataNodes[0].Locations[0].Path = "/elsewhere"
		s.RPCProxies[0].InstanceCount = 1
	})
	c.AwaitStalled("InvalidSpec", "spec.dataNodes[0].locations[0].path")
	c.Poke()
	c.ExpectRestarted()

	// Repair goes on from the applied revision.
	c.Must(h.Client.Delete(t.Context(), h.Get[corev1.Service](c, "masters")))
	c.AwaitEvent("DriftRestored", "Master/default")
	h.Get[corev1.Service](c, "masters")
}
