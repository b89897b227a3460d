package shape

import (
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	"github.com/sauropod-operator/sauropod/internal/sandbox/ytsim"
	h "github.com/sauropod-operator/sauropod/test/harness"
)

func TestDataNodesAreEmptyBeforeTheyLeave(t *testing.T) {
	c := h.Running(t, storageOnly, h.Nothing, count(dataNodes, 8))
	claims := claimUIDs(c)
	c.YT().SetDrainStuck("dnd-7", true)
	c.Edit(count(dataNodes, 5))
	c.AwaitWaiting("the chunks to leave dnd-7")
	c.Poke()
	for pod, want := range map[string]bool{"dnd-4": false, "dnd-5": true, "dnd-6": true, "dnd-7": true} {
		h.Equal(c, pod+" decommissioned", want, decommissioned(c, pod))
	}
	c.ExpectRestarted()

	t.Log("Raising the count again cancels the drain.")
	settle(c, count(dataNodes, 8))
	c.ExpectRestarted()
	c.ExpectSafe()

	c.YT().SetDrainStuck("dnd-7", false)
	settle(c, count(dataNodes, 5))
	h.Equal(c, "the order of stops", []string{"dnd-7", "dnd-6", "dnd-5"}, c.Stopped())
	expectEntries(c, "//sys/cluster_nodes", "dnd-0", "dnd-1", "dnd-2", "dnd-3", "dnd-4")
	h.Equal(c, "downtime", ytsim.Downtime{}, c.YT().Report().Downtime)
	c.ExpectSafe()
	c.ExpectRest()

	t.Log("A node that returns gets its claim back, and takes chunks again.")
	settle(c, count(dataNodes, 6))
	c.Eventually("dnd-5 to register", func() bool { return c.YT().Serving("dnd-5") })
	h.Equal(c, "dnd-5 decommissioned", false, decommissioned(c, "dnd-5"))
	expectClaimsDeleted(c, claims)
	c.ExpectSafe()
}

func TestDataNodesStayWhenTheReplicasHaveNowhereToGo(t *testing.T) {
	c := h.Running(t, storageOnly)
	c.Edit(count(dataNodes, 1))
	c.AwaitStalled("NoRoom", "DataNode/default cannot shrink", "3 replicas", "raise instanceCount")
	c.ExpectRest()
	c.ExpectRestarted()
	h.Equal(c, "maintenance requests", 0, c.YT().Report().MaintenanceAdded)

	t.Log("Pods that an update passed over, as they were to leave, get it once they stay.")
	c.Edit(image(dataNodes, h.Patch))
	c.AwaitEvent("UpdateFinished")
	settle(c, count(dataNodes, 4))
	c.ExpectRestarted("dnd")
	h.Equal(c, "a pod on the old image", false, c.PodHas("dnd", h.Old))
	c.ExpectSafe()
}

func TestAPodThatIsLeavingIsNotUpdated(t *testing.T) {
	c := h.Running(t, storageOnly, count(dataNodes, 5))
	c.YT().SetDrainStuck("dnd-4", true)
	c.Edit(count(dataNodes, 4), image(dataNodes, h.Patch))
	c.AwaitEvent("UpdateFinished")
	c.AwaitWaiting("the chunks to leave dnd-4")
	c.ExpectRestarted("dnd-0", "dnd-1", "dnd-2", "dnd-3")

	c.YT().SetDrainStuck("dnd-4", false)
	c.AwaitState(ytv1.StateRunning)
	c.ExpectRestarted("dnd")
	h.Equal(c, "pods", []string{"dnd-0", "dnd-1", "dnd-2", "dnd-3"}, podsOf(c, "dnd"))
	c.ExpectSafe()
}

func TestTabletAndExecNodesAreDrainedAndProxiesLeaveCypress(t *testing.T) {
	c := h.Running(t, withoutServices, h.Nothing)
	leaving := []string{"end-1", "tnd-1", "tnd-2"}
	stick := func(stuck bool) {
		for _, pod := range leaving {
			c.YT().SetDrainStuck(pod, stuck)
		}
	}

	t.Log("Two cells do not fit one slot.")
	c.YT().SetTabletSlots(1)
	c.Edit(count(tabletNodes, 1))
	c.AwaitStalled("NoRoom", "TabletNode/default cannot shrink", "no free slots")
	h.Equal(c, "maintenance requests", 0, c.YT().Report().MaintenanceAdded)

	stick(true)
	c.YT().SetTabletSlots(4)
	c.AwaitWaiting("the tablet cells to leave tnd-")
	c.Edit(count(tabletNodes, 3), count(execNodes, 1))
	c.AwaitWaiting("the jobs on end-1 to end")
	c.Poke()
	if stopped := c.Stopped(); slices.Contains(stopped, "end-1") {
		t.Errorf("%v stopped, though end-1 has jobs", stopped)
	}
	settle(c, count(execNodes, 2))
	c.ExpectSafe()

	c.Mark()
	stick(false)
	settle(c, count(tabletNodes, 1), count(execNodes, 1), count(httpProxies, 1), count(rpcProxies, 1))
	c.ExpectRestarted(append(leaving, "hp-1", "rp-1")...)
	expectEntries(c, "//sys/cluster_nodes", "dnd-0", "dnd-1", "dnd-2", "dnd-3", "end-0", "end-test-0", "end-test-1", "tnd-0")
	expectEntries(c, "//sys/http_proxies", "hp-0")
	expectEntries(c, "//sys/rpc_proxies", "rp-0")
	h.Equal(c, "exec nodes stopped with jobs", 0, c.YT().Report().UndrainedExecNodes)
	c.ExpectSafe()
	c.ExpectRest()
}

func TestDiscoveryShrinksOnceNoAppliedConfigNamesThePod(t *testing.T) {
	c := h.Running(t, storageOnly, count(discovery, 2))
	blocked(c, count(discovery, 1), h.Allow(selector{Group: ytv1.GroupEverything}, selector{Component: "Masters", Update: new(false)}))
	c.AwaitWaiting("Discovery/default to shrink", "Master/default", "ds-1")
	h.Equal(c, "discovery", []string{"ds-0", "ds-1"}, podsOf(c, "ds"))

	settle(c, h.Everything)
	stopped := c.Stopped()
	h.Equal(c, "the last pod to stop", "ds-1", stopped[len(stopped)-1])
	c.ExpectRestarted("ds", "hp", "dnd", "ms")
	expectEntries(c, "//sys/discovery_servers", "ds-0")
	c.ExpectSafe()
}

func rename(name string) func(*spec) { return func(s *spec) { s.DataNodes[0].Name = name } }

// leftovers names the objects, other than claims, whose names have a workload's in them.
func leftovers(c *h.Cluster, words ...string) []string {
	c.T.Helper()
	var names []string
	for _, list := range []client.ObjectList{
		&appsv1.StatefulSetList{}, &corev1.PodList{}, &corev1.ServiceList{}, &corev1.ConfigMapList{},
		&policyv1.PodDisruptionBudgetList{}, &appsv1.ControllerRevisionList{},
	} {
		c.Must(h.Client.List(c.T.Context(), list, client.InNamespace(c.Namespace)))
		c.Must(meta.EachListItem(list, func(item runtime.Object) error {
			if name := item.(client.Object).GetName(); slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) }) {
				names = append(names, name)
			}
			return nil
		}))
	}
	return names
}

func TestARenamedGroupIsDrainedAndItsClaimsAreKept(t *testing.T) {
	c := h.Running(t, storageOnly, h.Nothing, count(dataNodes, 3), rename("old"))
	claims := claimUIDs(c)
	c.YT().SetDrainStuck("dnd-old-2", true)
	c.Edit(rename("new"))
	status := c.AwaitWaiting("the chunks to leave dnd-old-2")
	h.Equal(c, "the old group", ytv1.GroupRemoving, h.Group(c, status, "DataNode/old").State)
	c.ExpectRestarted()

	c.YT().SetDrainStuck("dnd-old-2", false)
	c.AwaitState(ytv1.StateRunning)
	c.AwaitEvent("GroupRemoved", "DataNode/old", "data-dnd-old-0", "data-dnd-old-1", "data-dnd-old-2")
	c.ExpectRestarted("dnd-old")
	expectEntries(c, "//sys/cluster_nodes", "dnd-new-0", "dnd-new-1", "dnd-new-2")
	c.Eventually("the old group's objects to go", func() bool { return len(leftovers(c, "-old")) == 0 })
	c.ExpectSafe()

	t.Log("The last data nodes cannot be removed.")
	c.Mark()
	c.Edit(func(s *spec) { s.DataNodes = nil })
	c.AwaitStalled("NoRoom", "DataNode/new cannot shrink")
	c.ExpectRestarted()
	expectClaimsDeleted(c, claims)
}

func TestRemovedGroupsAreDrainedAndDeleted(t *testing.T) {
	c := h.Running(t, h.Nothing)
	c.YT().SetDrainStuck("end-test-1", true)
	c.Edit(func(s *spec) { s.ExecNodes = s.ExecNodes[:1] })
	c.AwaitWaiting("the jobs on end-test-1 to end")
	c.ExpectRestarted()

	c.YT().SetDrainStuck("end-test-1", false)
	c.Edit(func(s *spec) { s.RPCProxies, s.UI = nil, nil })
	for _, group := range []string{"ExecNode/test", "RpcProxy/default", "UI/default"} {
		c.AwaitEvent("GroupRemoved", group)
	}
	c.AwaitState(ytv1.StateRunning)
	c.ExpectRestarted("end-test", "rp", "ytsaurus-ui-deployment")
	c.Eventually("their objects to go", func() bool { return len(leftovers(c, "-test", "rpc-prox", "ytsaurus-ui")) == 0 })
	expectEntries(c, "//sys/exec_nodes", "end-0", "end-1")
	expectEntries(c, "//sys/rpc_proxies")
	h.Equal(c, "exec nodes stopped with jobs", 0, c.YT().Report().UndrainedExecNodes)
	c.ExpectSafe()
	c.ExpectRest()
}
