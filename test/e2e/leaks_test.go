package e2e

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	h "github.com/sauropod-operator/sauropod/test/harness"
)

// awaitReadyPods waits until the operator is at rest in a state, with so many ready pods in a group.
func awaitReadyPods(c *h.Cluster, state ytv1.ClusterState, group string, pods int32) *ytv1.YtsaurusStatus {
	c.T.Helper()
	return c.Await("the pods of "+group, func(s *ytv1.YtsaurusStatus) bool {
		return s.State == state && h.Group(c, s, group).Ready == pods
	})
}

func awaitHeldGroup(c *h.Cluster, group string) {
	c.T.Helper()
	c.Await(group+" to be held", func(s *ytv1.YtsaurusStatus) bool {
		return s.State == ytv1.StateUpdateBlocked && h.Group(c, s, group).State == ytv1.GroupHeld
	})
}

func TestAHeldGroupGrowsOnItsOldImage(t *testing.T) {
	c := h.Running(t, h.Nothing)
	c.Edit(func(s *spec) { s.DataNodes[0].Image = h.Patch })
	awaitHeldGroup(c, "DataNode/default")
	c.Edit(func(s *spec) { s.DataNodes[0].InstanceCount = 5 })
	status := awaitReadyPods(c, ytv1.StateUpdateBlocked, "DataNode/default", 5)
	c.ExpectHeld(status, "DataNode/default", "image")
	expectImage(c, h.Old, "dnd")
	c.ExpectRest()
	c.ExpectRestarted()
}

func TestADeletedPodOfAHeldGroupReturnsOnItsOldConfig(t *testing.T) {
	c := h.Running(t, h.Nothing)
	before := c.Config("dnd-1")
	c.Edit(c.Overrides(map[string]string{"ytserver-data-node.yson": "{held_option=1}"}))
	awaitHeldGroup(c, "DataNode/default")
	h.DeleteAndAwait[corev1.Pod](c, "dnd-1")
	c.Eventually("dnd-1 to serve", func() bool { return c.YT().Serving("dnd-1") })
	c.ExpectRest()
	h.Equal(c, "the config", before, c.Config("dnd-1"))
	c.ExpectRestarted("dnd-1")
}

func TestExecNodesStayWhileTheRestOfStatelessUpdates(t *testing.T) {
	c := h.Running(t)
	c.Edit(h.Image(h.Patch), h.Allow(selector{Group: ytv1.GroupStateless}, selector{Component: "ExecNodes", Update: new(false)}))
	status := c.AwaitState(ytv1.StateUpdateBlocked)
	c.ExpectRestarted("ds", "hp", "rp", "sch", "ca")
	c.ExpectHeld(status, "ExecNode/default", "image")
	c.ExpectHeld(status, "ExecNode/test", "image")
	expectImage(c, h.Old, "end", "end-test")
	c.ExpectSafe()
}

// heldMark is in every value that the next test holds back.
const heldMark = "held-back"

func TestNoHeldChangeLeaksThroughScalingOrRepair(t *testing.T) {
	c := h.Running(t, h.Nothing)
	serviceType := h.Get[corev1.Service](c, "http-proxies-lb").Spec.Type
	jobs := len(h.Sandbox.JobRuns(c.Namespace))
	c.Operator.Intercept(refuseHeldValues(c))

	override := `{note="` + heldMark + `"}`
	c.Edit(h.Image(h.Patch+"-"+heldMark), c.Overrides(map[string]string{
		"ytserver-data-node.yson": override, "ytserver-rpc-proxy.yson": override, "client.yson": override,
	}), func(s *spec) {
		s.UIImage += "-" + heldMark
		s.QueryTrackers.Image += "-" + heldMark
		s.PodLabels = map[string]string{"note": heldMark}
		s.Tolerations = []corev1.Toleration{{Key: heldMark, Operator: corev1.TolerationOpExists}}
		s.HTTPProxies[0].ServiceType = corev1.ServiceTypeLoadBalancer
	})
	awaitHeldGroup(c, "RpcProxy/default")

	c.Edit(func(s *spec) {
		s.DataNodes[0].InstanceCount, s.HTTPProxies[0].InstanceCount, s.UI.InstanceCount, s.YQLAgents.InstanceCount = 5, 3, 2, 2
		s.ExecNodes[1].InstanceCount = 1
	})
	awaitReadyPods(c, ytv1.StateUpdateBlocked, "DataNode/default", 5)
	awaitReadyPods(c, ytv1.StateUpdateBlocked, "ExecNode/test", 1)
	c.ExpectRestarted("end-test-1")
	c.Mark()

	config := c.Config("dnd-0")
	for _, volume := range h.Get[corev1.Pod](c, "dnd-0").Spec.Volumes {
		if volume.ConfigMap != nil {
			h.DeleteAndAwait[corev1.ConfigMap](c, volume.ConfigMap.Name)
		}
	}
	h.Equal(c, "the restored config", config, c.Config("dnd-0"))
	h.Equal(c, "the restored Service's type", serviceType, h.DeleteAndAwait[corev1.Service](c, "http-proxies-lb").Spec.Type)
	h.DeleteAndAwait[appsv1.StatefulSet](c, "dnd", client.PropagationPolicy(metav1.DeletePropagationOrphan))

	// An operator that starts afresh has only what is stored to repair from.
	c.Operator.Stop()
	c.Must(h.Client.Delete(t.Context(), h.Get[appsv1.StatefulSet](c, "rp")))
	c.Eventually("the RPC proxies to go", func() bool { return !c.PodHas("rp", "") })
	c.Operator.Start()
	c.Eventually("the RPC proxies to return", func() bool { return c.YT().Serving("rp-0") && c.YT().Serving("rp-1") })
	c.Poke()
	awaitReadyPods(c, ytv1.StateUpdateBlocked, "RpcProxy/default", 2)
	c.ExpectRestarted("rp")
	expectImage(c, h.Old, coreWorkloads...)
	h.Equal(c, "Jobs run", jobs, len(h.Sandbox.JobRuns(c.Namespace)))
	c.ExpectRest()
}

func TestAJobOfAHeldGroupHasNothingOfItsHeldChange(t *testing.T) {
	c := h.Running(t)
	c.Operator.Intercept(refuseHeldValues(c))
	// A new scheduler sets off the query tracker's migration.
	c.Edit(h.Allow(selector{Component: "Scheduler"}), func(s *spec) {
		s.Schedulers.Image = h.Patch
		s.QueryTrackers.Image += "-" + heldMark
		s.QueryTrackers.Tolerations = []corev1.Toleration{{Key: heldMark, Operator: corev1.TolerationOpExists}}
	})
	awaitHeldGroup(c, "QueryTracker/default")
	c.ExpectRestarted("sch")
	h.Equal(c, "migrations", 2, len(c.YT().Report().Migrations))
}

// refuseHeldValues fails the test on any write of a workload, ConfigMap, Service or Job that has a held value.
func refuseHeldValues(c *h.Cluster) h.Interceptor {
	return func(request *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
		for _, kind := range []string{"statefulsets", "deployments", "configmaps", "services", "jobs", "pods"} {
			if !strings.Contains(request.URL.Path, "/"+kind) || request.Body == nil {
				continue
			}
			body, err := io.ReadAll(request.Body)
			if err != nil {
				return nil, err
			}
			request.Body = io.NopCloser(bytes.NewReader(body))
			if at := bytes.Index(body, []byte(heldMark)); at >= 0 {
				c.T.Errorf("%s %s has a held value: %q", request.Method, request.URL.Path, body[max(0, at-100):at+len(heldMark)])
			}
		}
		return send()
	}
}
