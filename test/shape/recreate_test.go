package shape

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	"github.com/sauropod-operator/sauropod/internal/sandbox/node"
	"github.com/sauropod-operator/sauropod/internal/sandbox/ytsim"
	h "github.com/sauropod-operator/sauropod/test/harness"
)

var (
	recreate   = h.Allow(selector{Group: ytv1.GroupEverything}, selector{Component: "DataNodes", RecreateVolumes: true})
	dataClaims = []string{"data-dnd-0", "data-dnd-1", "data-dnd-2", "data-dnd-3"}
)

func TestRecreateVolumesEmptiesEachNodeAndReplacesOnlyClaimsThatDiffer(t *testing.T) {
	c := h.Running(t, storageOnly, logsClaim(dataNodes))
	claims := claimUIDs(c)
	c.YT().SetDrainStuck("dnd-3", true)
	c.Edit(recreate, size(dataNodes, "30Gi"))
	c.AwaitWaiting("the chunks to leave dnd-3")
	c.Poke()
	h.Equal(c, "dnd-3 and dnd-2 decommissioned", [2]bool{true, false}, [2]bool{decommissioned(c, "dnd-3"), decommissioned(c, "dnd-2")})
	expectClaimsDeleted(c, claims)
	c.ExpectRestarted()

	t.Log("The next node waits for clean chunk counters.")
	underreplicateAfter(c, "dnd-3")
	c.YT().SetDrainStuck("dnd-3", false)
	c.AwaitWaiting(string(ytv1.GateChunksReplicated), "dnd-2")
	h.Equal(c, "dnd-3 and dnd-2 decommissioned", [2]bool{}, [2]bool{decommissioned(c, "dnd-3"), decommissioned(c, "dnd-2")})
	expectClaimsDeleted(c, claims, "data-dnd-3")

	c.YT().SetChunkCount(ytsim.UnderreplicatedChunks, 0)
	c.AwaitState(ytv1.StateRunning)
	expectClaimsDeleted(c, claims, dataClaims...)
	h.Equal(c, "claims", "30Gi 30Gi 30Gi 30Gi", capacities(c, "data-dnd-"))
	h.Equal(c, "the template", "30Gi", templateSize(c, "dnd"))
	c.AwaitEvent("ClaimReplaced", "data-dnd-0")
	c.ExpectRestarted("dnd")
	c.ExpectSafe()
	c.ExpectRest()
}

func TestRecreateVolumesChangesTheClassAndGetsPastOneThatCannotGrow(t *testing.T) {
	c := h.Running(t, storageOnly, recreate)
	claims := claimUIDs(c)
	settle(c, size(dataNodes, "60Gi"))
	expectClaimsDeleted(c, claims)

	c.Mark()
	settle(c, class(dataNodes, node.FixedClass))
	expectClaimsDeleted(c, claims, dataClaims...)
	for _, claim := range claimsOf(c, "data-dnd-") {
		h.Equal(c, "the class of "+claim.Name, node.FixedClass, *claim.Spec.StorageClassName)
	}
	c.ExpectRestarted("dnd")
	c.ExpectSafe()

	c.Mark()
	claims = claimUIDs(c)
	settle(c, size(dataNodes, "80Gi"))
	expectClaimsDeleted(c, claims, dataClaims...)
	h.Equal(c, "claims", "80Gi 80Gi 80Gi 80Gi", capacities(c, "data-dnd-"))
	c.ExpectRestarted("dnd")
	c.ExpectSafe()
}

func TestRecreateVolumesDrainsExecNodes(t *testing.T) {
	c := h.Running(t, withoutServices, func(s *spec) {
		s.RPCProxies, s.TabletNodes, s.ExecNodes = nil, nil, s.ExecNodes[:1]
		execNodes(s).Volumes, execNodes(s).VolumeClaimTemplates = nil, dataNodes(s).DeepCopy().VolumeClaimTemplates
	})
	claims := claimUIDs(c)
	settle(c, h.Allow(selector{Component: "ExecNodes", RecreateVolumes: true}), size(execNodes, "30Gi"))
	expectClaimsDeleted(c, claims, "data-end-0", "data-end-1")
	h.Equal(c, "claims", "30Gi 30Gi", capacities(c, "data-end-"))
	c.ExpectRestarted("end")
	c.ExpectSafe()
}

func TestRecreateVolumesIsRefusedForMastersThroughAGroupAndWithoutRoom(t *testing.T) {
	c := h.Running(t, storageOnly, count(dataNodes, 3))
	claims := claimUIDs(c)
	for _, entry := range []selector{{Component: "Masters", RecreateVolumes: true}, {Group: ytv1.GroupStateful, RecreateVolumes: true}} {
		c.Edit(h.Allow(entry), size(masters, "10Gi"), size(dataNodes, "30Gi"))
		c.AwaitStalled("InvalidSpec", "spec.updateSelectors[0].recreateVolumes")
	}

	status := blocked(c, recreate)
	c.ExpectHeld(status, "Master/default", "cannot shrink")
	c.ExpectHeld(status, "DataNode/default", "no node can be emptied", "add a data node")
	c.Poke()
	c.ExpectRestarted()
	expectClaimsDeleted(c, claims)
	h.Equal(c, "maintenance requests", 0, c.YT().Report().MaintenanceAdded)

	t.Log("A fourth node makes room.")
	settle(c, size(masters, "20Gi"), count(dataNodes, 4))
	h.Equal(c, "claims", "30Gi 30Gi 30Gi 30Gi", capacities(c, "data-dnd-"))
	c.ExpectSafe()
}

// stopRecreatingHalfway replaces two of four volumes by smaller ones, and then takes the permission back.
func stopRecreatingHalfway(c *h.Cluster) {
	c.T.Helper()
	claims := claimUIDs(c)
	c.YT().SetDrainStuck("dnd-1", true)
	c.Edit(recreate, size(dataNodes, "30Gi"))
	c.AwaitWaiting("the chunks to leave dnd-1")
	c.ExpectHeld(blocked(c, h.Everything), "DataNode/default", "cannot shrink")
	c.YT().SetDrainStuck("dnd-1", false)
	c.Poke()
	expectClaimsDeleted(c, claims, "data-dnd-2", "data-dnd-3")
	c.ExpectRestarted("dnd-2", "dnd-3")
	c.ExpectSafe()
}

func TestRecreateVolumesStopsInTheMiddleAndGoesOn(t *testing.T) {
	c := h.Running(t, storageOnly)
	stopRecreatingHalfway(c)

	c.Mark()
	claims := claimUIDs(c)
	settle(c, recreate)
	expectClaimsDeleted(c, claims, "data-dnd-0", "data-dnd-1")
	h.Equal(c, "claims", "30Gi 30Gi 30Gi 30Gi", capacities(c, "data-dnd-"))
	c.ExpectRestarted("dnd-0", "dnd-1")
	c.ExpectSafe()
}

func TestRevertingAHalfDoneShrinkLeavesNoVolumeSmallerThanItsConfig(t *testing.T) {
	c := h.Running(t, storageOnly)
	stopRecreatingHalfway(c)

	c.Mark()
	claims := claimUIDs(c)
	settle(c, size(dataNodes, "50Gi"))
	h.Equal(c, "claims", "50Gi 50Gi 50Gi 50Gi", capacities(c, "data-dnd-"))
	expectClaimsDeleted(c, claims)
	c.ExpectSafe()
}

func TestANodeWhoseClaimIsDeletedIsReplacedEvenIfTheUpdateIsThenHeld(t *testing.T) {
	c := h.Running(t, storageOnly)
	claims := claimUIDs(c)
	var claimDeleted atomic.Bool
	c.Operator.Intercept(func(request *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
		if claimDeleted.Load() {
			return nil, errCutOff
		}
		response, err := send()
		claimDeleted.CompareAndSwap(false, is(request, http.MethodDelete, "/persistentvolumeclaims/"))
		return response, err
	})
	c.Edit(recreate, size(dataNodes, "30Gi"))
	c.Eventually("a claim to be deleted", claimDeleted.Load)
	c.Operator.Stop()
	c.Operator.Intercept(nil)
	c.Edit(h.Nothing)
	c.Operator.Start()

	blocked(c)
	c.ExpectRestarted("dnd-3")
	expectClaimsDeleted(c, claims, "data-dnd-3")
	if sizes := capacities(c, "data-dnd-"); len(strings.Fields(sizes)) != 4 || !c.YT().Ready("dnd-3") {
		t.Errorf("dnd-3 is not back on a new volume: the claims have %s", sizes)
	}
	c.ExpectSafe()
}
