package ytsim_test

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/sauropod-operator/sauropod/internal/sandbox/ytsim"
)

func (w *world) branch() *world {
	twin := &world{t: w.t, now: w.now}
	twin.Cluster = w.Clone(func() time.Time { return twin.now })
	return twin
}

// view is all that a test can see of a cluster.
func (w *world) view() []any {
	view := []any{w.Report(), w.Outstanding()}
	for _, path := range []string{"//sys/cluster_nodes", "//sys/tablet_cells", "//sys/rpc_proxies"} {
		value, err := w.Do("alice", "get", params{"path": path, "attributes": []string{
			"state", "register_time", "maintenance_requests", "tablet_slots", "resource_usage", "statistics", "health",
		}}, nil)
		view = append(view, value, err == nil)
	}
	return view
}

// drawStep draws something that can happen to a cluster. Refusals and crashes are among the outcomes.
func drawStep(t *rapid.T) func(w *world, tick time.Duration) {
	name := rapid.SampledFrom(slices.Concat(masters, others)).Draw(t, "name")
	process := spec(name, rapid.SampledFrom([]string{oldImage, oldImage, newImage}).Draw(t, "image"))
	process.Disk = rapid.SampledFrom([]string{name, name, name, "other"}).Draw(t, "disk")
	how := rapid.SampledFrom([]ytsim.Stop{planned, unplanned, fault}).Draw(t, "how")
	command := rapid.SampledFrom([]string{
		"start", "start", "stop", "add_maintenance", "add_maintenance", "remove_maintenance", "build_master_snapshots",
		"master_exit_read_only", "switch_leader", "remove", "create",
	}).Draw(t, "command")
	kind := rapid.SampledFrom([]string{"ban", "decommission", "pending_restart", "disable_scheduler_jobs"}).Draw(t, "type")
	p := params{
		"component": "cluster_node", "address": address(name), "type": kind, "set_read_only": true,
		"cell_id": primaryID, "new_leader_address": address(name), "path": "//sys/cluster_nodes/" + address(name),
	}
	if command == "create" {
		p = params{"type": "tablet_cell"}
	}
	pause := time.Duration(rapid.IntRange(0, 5).Draw(t, "pause")) * 250 * time.Millisecond
	return func(w *world, tick time.Duration) {
		switch command {
		case "start":
			_ = w.Start(process)
		case "stop":
			w.Stop(name, how)
		default:
			_, _ = w.Do("alice", command, p, nil)
		}
		for left := pause; left > 0; left -= tick {
			w.wait(min(tick, left))
			w.NextEvent()
		}
	}
}

func TestClonesAreIndependentAndDoNotDependOnHowOftenTheyAreAsked(t *testing.T) {
	origin := newWorld(t)
	before := origin.view()
	for seed := range 60 {
		steps := rapid.SliceOfN(rapid.Custom(drawStep), 40, 40).Example(seed)
		rarely, often := origin.branch(), origin.branch()
		for _, step := range steps {
			step(rarely, time.Hour)
			step(often, 70*time.Millisecond)
		}
		origin.equal("two runs of the same steps", often.view(), rarely.view())
	}
	origin.equal("the original", origin.view(), before)
}

func BenchmarkCloneAndRestartANode(b *testing.B) {
	origin, process := newWorld(b), spec("dnd-0", patchImage)
	for b.Loop() {
		w := origin.branch()
		w.Stop("dnd-0", fault)
		w.wait(2 * time.Second)
		w.ok(w.Start(process))
	}
}

func BenchmarkGetThroughTheSDK(b *testing.B) {
	w := newWorld(b)
	for b.Loop() {
		_, err := w.get(hydraPath("ms-0", "active"))
		w.ok(err)
	}
}
