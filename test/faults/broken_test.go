package faults

import (
	"context"
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	"github.com/sauropod-operator/sauropod/internal/sandbox/ytsim"
	h "github.com/sauropod-operator/sauropod/test/harness"
)

// An image whose tag has the first suffix cannot be pulled, and one with the second pulls but crashes.
const missing, crashing = "-bad", "-crash"

// crashOf is an override that makes a server crash. No check before an update can tell.
func crashOf(server string) map[string]string {
	return map[string]string{"ytserver-" + server + ".yson": "{simulate_crash=%true}"}
}

func TestABadCoreImageStopsNothing(t *testing.T) {
	c := h.Running(t)
	for _, allow := range []func(*spec){fullStop, h.Everything} {
		for _, image := range []string{h.Major + missing, h.Major + crashing, h.Patch + missing} {
			c.Edit(allow, h.Image(image))
			c.AwaitWaiting("ImpossibleToStart", "ImageStarts", image)
			expectUntouched(c)
		}
		c.Edit(h.Image(h.Old))
		expectRunning(c)
	}
}

func TestABadImageTakesOnePodAndARevertReplacesOnlyThat(t *testing.T) {
	c := h.Running(t, storageOnly, h.Allow(selector{Group: ytv1.GroupStateful}))
	c.Edit(h.Image(h.Patch + missing))
	c.AwaitWaiting("ImagePull")
	c.Poke()
	c.ExpectRestarted("dnd-3", "tnd-2")
	c.Edit(h.Image(h.Old))
	expectRunning(c, "dnd-3", "tnd-2")
	expectNoDowntime(c)
}

func TestAGoodImageLandsAfterABadOne(t *testing.T) {
	t.Parallel()
	for suffix, cause := range map[string]string{missing: "ImagePull", crashing: "CrashLoop"} {
		t.Run(cause, func(t *testing.T) {
			c := h.Running(t, storageOnly)
			for _, tc := range []struct {
				workload, wait string
				image          func(*spec) *string
				down           []string
			}{
				{"hp", cause, func(s *spec) *string { return &s.HTTPProxies[0].Image }, []string{"hp-1"}},
				{"tnd", cause, func(s *spec) *string { return &s.TabletNodes[0].Image }, []string{"tnd-2"}},
				{"ms", "ImageStarts", func(s *spec) *string { return &s.PrimaryMasters.Image }, nil},
			} {
				c.Mark()
				c.Edit(func(s *spec) { *tc.image(s) = h.Patch + suffix })
				c.AwaitWaiting(tc.wait)
				c.Poke()
				c.ExpectRestarted(tc.down...)
				expectNoDowntime(c)

				c.Edit(func(s *spec) { *tc.image(s) = h.Patch })
				expectRunning(c, tc.workload)
				expectImage(c, h.Patch, tc.workload)
				h.Equal(c, "the API's downtime", 0, c.YT().Report().Downtime.API)
			}
		})
	}
}

func TestAConfigThatCrashesAMasterCostsARollOnePeer(t *testing.T) {
	c := h.Running(t, storageOnly)
	c.Edit(c.Overrides(crashOf("master")))
	c.AwaitWaiting("ms-", "CrashLoop")
	c.Poke()
	down := c.Replaced()
	h.Equal(c, "masters down", 1, len(down))

	c.Edit(func(s *spec) { s.ConfigOverrides = nil })
	expectRunning(c, down...)
	expectNoDowntime(c)
}

func TestAFullStopWhoseServersCrashEndsByARevertOrACure(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct{ name, server, pod, image string }{
		{"masters, reverted", "master", "ms-", h.Old},
		{"masters, cured", "master", "ms-", h.Major},
		{"HTTP proxies, cured", "http-proxy", "hp-", h.Major},
		{"tablet nodes, cured", "tablet-node", "tnd-", h.Major},
	} {
		t.Run(tc.name, func(t *testing.T) {
			c := h.Running(t, storageOnly, fullStop)
			c.Edit(h.Image(h.Major), c.Overrides(crashOf(tc.server)))
			c.AwaitWaiting(tc.pod, "CrashLoop")

			c.Edit(h.Image(tc.image), func(s *spec) { s.ConfigOverrides = nil })
			expectRunning(c, storageWorkloads...)
			expectImage(c, tc.image, storageWorkloads...)
			expectCells(c)
		})
	}
}

// The masters have passed the point of no return, so the old image is no way out, and status must say what is.
func TestARevertThatComesTooLateToCureACrashIsExplained(t *testing.T) {
	c := h.Running(t, storageOnly, fullStop)
	c.Edit(h.Image(h.Major), c.Overrides(crashOf("tablet-node")))
	c.AwaitWaiting("tnd-", "CrashLoop")

	c.Edit(h.Image(h.Old), func(s *spec) { s.ConfigOverrides = nil })
	status := c.Await("the downgrade to be refused", func(s *ytv1.YtsaurusStatus) bool {
		return h.Group(c, s, "Master/default").State == ytv1.GroupHeld
	})
	c.ExpectHeld(status, "Master/default", "downgrade", "go back to a 25.2 image")
	c.Edit(h.Image(h.Major))
	expectRunning(c, storageWorkloads...)
	expectCells(c)
}

func TestAnEditCuresDataNodesThatCrash(t *testing.T) {
	c := h.Running(t, storageOnly)
	crash := func(pods ...string) {
		c.Mark()
		for _, pod := range pods {
			c.Must(h.Sandbox.CrashLoop(t.Context(), c.Namespace, pod))
		}
		c.AwaitWaiting("CrashLoop")
	}
	crash("dnd-1")
	c.Edit(func(s *spec) { s.DataNodes[0].Image = h.Patch })
	expectRunning(c, "dnd")

	crash("dnd-0")
	c.Edit(c.Overrides(map[string]string{"ytserver-data-node.yson": "{note=cure}"}))
	expectRunning(c, "dnd")

	// With chunks lost, the gates are shut for the waves that come before the data nodes'.
	crash("dnd-0", "dnd-1", "dnd-2")
	c.Edit(h.Image("ghcr.io/ytsaurus/ytsaurus:stable-25.1.2"), func(s *spec) { s.DataNodes[0].Image = "" })
	expectRunning(c, storageWorkloads...)
}

func TestAFailingMigrationIsReplacedByThatOfANewImage(t *testing.T) {
	c, clock := runningOnClock(t, func(s *spec) { s.QueryTrackers, s.YQLAgents, s.UI = nil, nil, nil })
	const cure = "ghcr.io/ytsaurus/ytsaurus:stable-25.1.2"
	failingJobExists := func() bool {
		var jobs batchv1.JobList
		err := h.Client.List(context.Background(), &jobs, client.InNamespace(c.Namespace))
		return err != nil || slices.ContainsFunc(jobs.Items, func(job batchv1.Job) bool {
			return strings.Contains(job.Name, "archive") && job.Spec.Template.Spec.Containers[0].Image == h.Patch
		})
	}
	script := holdCalls(c, "the migration", func(call ytsim.Call) bool { return call.Native && failingJobExists() })
	c.Edit(func(s *spec) { s.Schedulers.Image = h.Patch })
	script.reached()
	clock.awaitOverdue(c, "JobFails", "archive", "read the Job's logs")

	c.Mark()
	c.Edit(func(s *spec) { s.Schedulers.Image = cure })
	expectRunning(c, "sch")
	h.Equal(c, "the failing Job exists", false, failingJobExists())
	migrations := c.YT().Report().Migrations
	h.Equal(c, "the last migration", []ytsim.Migration{{Program: "init_operations_archive", Image: cure}}, migrations[max(0, len(migrations)-1):])
}
