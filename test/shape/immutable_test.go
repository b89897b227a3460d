package shape

import (
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	"github.com/sauropod-operator/sauropod/internal/sandbox/ytsim"
	h "github.com/sauropod-operator/sauropod/test/harness"
)

var errCutOff = errors.New("the test has cut the operator off")

// claimLabel edits an immutable field that no pod or config depends on.
func claimLabel(of instances, value string) func(*spec) {
	return func(s *spec) { of(s).VolumeClaimTemplates[0].Metadata.Labels = map[string]string{"edit": value} }
}

func expectAdopted(c *h.Cluster, workload, label string) {
	c.T.Helper()
	set := statefulSet(c, workload)
	h.Equal(c, "the label of the claim template", label, set.Spec.VolumeClaimTemplates[0].Labels["edit"])
	c.Eventually("the pods to be adopted", func() bool {
		return !slices.ContainsFunc(c.Pods(), func(pod corev1.Pod) bool {
			return pod.GenerateName == workload+"-" && !metav1.IsControlledBy(&pod, set)
		})
	})
}

func TestAnImmutableFieldReplacesTheStatefulSetAndKeepsItsPods(t *testing.T) {
	c := h.Running(t, storageOnly)
	claims, before := claimUIDs(c), statefulSet(c, "dnd").UID

	c.ExpectHeld(blocked(c, h.Nothing, claimLabel(dataNodes, "a"), claimLabel(masters, "a")), "DataNode/default", "volumeClaimTemplates")
	h.Equal(c, "the held StatefulSet", before, statefulSet(c, "dnd").UID)

	settle(c, h.Everything)
	expectAdopted(c, "dnd", "a")
	expectAdopted(c, "ms", "a")
	c.AwaitEvent("StatefulSetReplaced", "dnd")
	deletions := slices.DeleteFunc(c.Operator.Writes(), func(write string) bool { return !strings.HasPrefix(write, "DELETE statefulsets/") })
	h.Equal(c, "deletions", []string{"DELETE statefulsets/dnd", "DELETE statefulsets/ms"}, slices.Sorted(slices.Values(deletions)))
	c.ExpectRest()
	c.ExpectRestarted()
	c.ExpectSafe()
	expectClaimsDeleted(c, claims)
	h.Equal(c, "reports of drift", nil, c.Events("DriftRestored"))
}

func TestReplacingAStatefulSetResumesAfterAStopAtAnyWrite(t *testing.T) {
	c := h.Running(t, storageOnly)
	stoppedWithoutOne := false
	for allowed := int32(1); ; allowed++ {
		var writes, deletions atomic.Int32
		counting := func(request *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
			response, err := send()
			if err == nil && response.StatusCode < 300 && is(request, http.MethodDelete, "/statefulsets/") {
				deletions.Add(1)
			}
			return response, err
		}
		c.Operator.Intercept(func(request *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
			// Status and Events decide nothing, so a stop at one of them is a stop at the next write.
			onlyTells := strings.HasSuffix(request.URL.Path, "/status") || strings.Contains(request.URL.Path, "/events")
			if writes.Load() > allowed || (!onlyTells && writes.Add(1) > allowed) {
				return nil, errCutOff
			}
			return counting(request, send)
		})
		label := strconv.Itoa(int(allowed))
		c.Edit(claimLabel(dataNodes, label))
		c.Eventually("the cut or the end", func() bool {
			now := c.Resource()
			return writes.Load() > allowed || (now.Status.ObservedGeneration == now.Generation && now.Status.State == ytv1.StateRunning)
		})
		cut := writes.Load() > allowed
		if cut {
			c.Operator.Stop()
			var set appsv1.StatefulSet
			c.Eventually("any deletion to end", func() bool {
				set = appsv1.StatefulSet{}
				return !exists(c, "dnd", &set) || set.DeletionTimestamp == nil
			})
			stoppedWithoutOne = stoppedWithoutOne || set.UID == ""
			c.Operator.Intercept(counting)
			c.Operator.Start()
			c.AwaitState(ytv1.StateRunning)
			c.Poke()
		}
		expectAdopted(c, "dnd", label)
		h.Equal(c, "deletions, with a stop after write "+label, 1, deletions.Load())
		c.ExpectRestarted()
		if !cut || t.Failed() {
			break
		}
	}
	if !stoppedWithoutOne {
		t.Error("no stop fell between the deletion and the creation")
	}
	c.Operator.Intercept(nil)
	c.ExpectSafe()
	c.ExpectRest()
}

func TestARefusedWriteNeverDeletesAStatefulSet(t *testing.T) {
	const refusal = `{"kind":"Status","apiVersion":"v1","status":"Failure","reason":"Invalid","code":422,
		"message":"spec: Forbidden: updates to statefulset spec for fields other than 'replicas' are forbidden"}`
	c := h.Running(t, storageOnly, count(dataNodes, 3))
	before := statefulSet(c, "dnd").UID
	c.Operator.Intercept(func(request *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
		if !is(request, http.MethodPatch, "/statefulsets/dnd") {
			return send()
		}
		return &http.Response{
			StatusCode: http.StatusUnprocessableEntity, Request: request,
			Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(strings.NewReader(refusal)),
		}, nil
	})
	c.Edit(count(dataNodes, 4))
	c.AwaitStalled("RefusedByAPIServer", "StatefulSet dnd", "forbidden")
	c.Poke()

	c.Operator.Intercept(nil)
	c.Poke()
	c.AwaitState(ytv1.StateRunning)
	h.Equal(c, "the StatefulSet", before, statefulSet(c, "dnd").UID)
	h.Equal(c, "data nodes", 4, len(podsOf(c, "dnd")))
	c.ExpectRestarted()
}

func logsClaim(of instances) func(*spec) {
	return func(s *spec) {
		group := of(s)
		logs := *group.VolumeClaimTemplates[0].DeepCopy()
		logs.Metadata.Name = "logs"
		group.VolumeClaimTemplates = append(group.VolumeClaimTemplates, logs)
		group.VolumeMounts = append(group.VolumeMounts, corev1.VolumeMount{Name: "logs", MountPath: "/yt/logs"})
	}
}

func TestANewClaimTemplateRestartsPodsLowestOrdinalFirst(t *testing.T) {
	c := h.Running(t, storageOnly)
	settle(c, logsClaim(dataNodes), logsClaim(masters))
	h.Equal(c, "the order of restarts", []string{"dnd-0", "dnd-1", "dnd-2", "dnd-3", "ms-0", "ms-1", "ms-2"}, c.Stopped())
	h.Equal(c, "the new claims", "50Gi 50Gi 50Gi 50Gi 20Gi 20Gi 20Gi", capacities(c, "logs-"))
	c.ExpectSafe()

	t.Log("Taking the template out again keeps its claims.")
	c.Mark()
	claims := claimUIDs(c)
	settle(c, func(s *spec) {
		group := dataNodes(s)
		group.VolumeClaimTemplates, group.VolumeMounts = group.VolumeClaimTemplates[:1], group.VolumeMounts[:1]
	})
	c.ExpectRestarted("dnd")
	c.ExpectSafe()
	expectClaimsDeleted(c, claims)
	c.ExpectRest()
}

func TestAPodLostWhileAClaimTemplateIsAddedComesBack(t *testing.T) {
	c := h.Running(t, storageOnly)
	underreplicateAfter(c, "dnd-0")
	c.Edit(logsClaim(dataNodes))
	c.AwaitWaiting(string(ytv1.GateChunksReplicated), "dnd-1")

	c.Must(h.Sandbox.KillPod(t.Context(), c.Namespace, "dnd-3"))
	c.Eventually("dnd-3 to come back", func() bool { return c.YT().Ready("dnd-3") })
	c.YT().SetChunkCount(ytsim.UnderreplicatedChunks, 0)
	c.AwaitState(ytv1.StateRunning)
	h.Equal(c, "the new claims", "50Gi 50Gi 50Gi 50Gi", capacities(c, "logs-"))
	c.ExpectSafe()
}
