package shape

import (
	"os/exec"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	"github.com/sauropod-operator/sauropod/internal/sandbox/ytsim"
	h "github.com/sauropod-operator/sauropod/test/harness"
)

func kubectl(c *h.Cluster, line string) {
	c.T.Helper()
	args := append([]string{"--kubeconfig", h.Sandbox.Kubeconfig(), "--cache-dir", c.T.TempDir(), "--namespace", c.Namespace}, strings.Fields(line)...)
	if output, err := exec.CommandContext(c.T.Context(), h.Sandbox.Kubectl(), args...).CombinedOutput(); err != nil {
		c.T.Fatalf("kubectl %s: %v\n%s", line, err, output)
	}
}

func TestHandEditsAreReportedAndRestoredFromTheAppliedRevision(t *testing.T) {
	c := h.Running(t, storageOnly)
	before := statefulSet(c, "dnd").Spec
	blocked(c, h.Nothing, h.Image(h.Patch), c.Overrides(map[string]string{"ytserver-discovery.yson": "{held=1}"}))

	t.Log("Another owner's keys are no drift.")
	kubectl(c, "label statefulset/dnd service/masters team=storage")
	kubectl(c, "annotate statefulset/dnd note=kept")
	c.Poke()
	h.Equal(c, "reports of drift", nil, c.Events("DriftRestored"))

	kubectl(c, "set resources statefulset/dnd --containers ytserver --limits cpu=7")
	c.AwaitEvent("DriftRestored", "DataNode/default", "containers[ytserver].resources")
	kubectl(c, "scale statefulset/ds --replicas 2")
	c.AwaitEvent("DriftRestored", "Discovery/default", "spec.replicas")
	c.Eventually("the extra pod to go", func() bool { return len(podsOf(c, "ds")) == 1 })
	set := statefulSet(c, "dnd")
	h.Equal(c, "the restored spec", before, set.Spec)
	h.Equal(c, "the other owner's keys", "storage kept storage",
		set.Labels["team"]+" "+set.Annotations["note"]+" "+h.Get[corev1.Service](c, "masters").Labels["team"])
	c.ExpectRestarted()

	t.Log("Deleted objects come back without the held change.")
	config := c.Config("ds-0")
	for _, volume := range h.Get[corev1.Pod](c, "ds-0").Spec.Volumes {
		if volume.ConfigMap != nil {
			h.DeleteAndAwait[corev1.ConfigMap](c, volume.ConfigMap.Name)
		}
	}
	kubectl(c, "delete --wait=false service/data-nodes")
	c.AwaitEvent("DriftRestored", "Service data-nodes was deleted")
	kubectl(c, "delete --wait=false --cascade=orphan statefulset/dnd")
	c.AwaitEvent("DriftRestored", "StatefulSet dnd was deleted")
	h.Equal(c, "the spec that came back", before, statefulSet(c, "dnd").Spec)
	c.ExpectRestarted()

	pod := h.Get[corev1.Pod](c, "ds-0")
	h.DeleteAndAwait[appsv1.StatefulSet](c, "ds")
	c.Eventually("a new discovery server", func() bool {
		var next corev1.Pod
		return exists(c, "ds-0", &next) && next.UID != pod.UID && c.YT().Serving("ds-0")
	})
	h.Equal(c, "its image and config", []string{h.Old, config}, []string{h.Get[corev1.Pod](c, "ds-0").Spec.Containers[0].Image, c.Config("ds-0")})
	c.Eventually("it to be ready", func() bool { return statefulSet(c, "ds").Status.ReadyReplicas == 1 })
	c.Poke()
	blocked(c)
	c.ExpectRest()
}

func TestRolloutRestartAsksForOneGatedRestart(t *testing.T) {
	c := h.Running(t, storageOnly, h.Nothing, count(dataNodes, 3))
	kubectl(c, "rollout restart statefulset/dnd")
	c.ExpectHeld(c.AwaitState(ytv1.StateUpdateBlocked), "DataNode/default", "Nothing")
	c.ExpectRest()
	c.ExpectRestarted()

	c.YT().SetChunkCount(ytsim.LostVitalChunks, 1)
	c.Edit(h.Everything)
	c.AwaitWaiting(string(ytv1.GateNoLostVitalChunks))
	c.ExpectRestarted()

	c.YT().SetChunkCount(ytsim.LostVitalChunks, 0)
	c.AwaitState(ytv1.StateRunning)
	settle(c, count(dataNodes, 4))
	c.ExpectRest()
	c.ExpectRestarted("dnd")
	c.ExpectSafe()
	h.Equal(c, "reports of drift", nil, c.Events("DriftRestored"))

	t.Log("A request outlives the StatefulSet that it was made on.")
	c.Mark()
	kubectl(c, "rollout restart statefulset/ms")
	c.Edit(claimLabel(masters, "a"))
	c.AwaitState(ytv1.StateRunning)
	c.Poke()
	c.ExpectRestarted("ms")
	c.ExpectSafe()
}
