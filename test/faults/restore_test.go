package faults

import (
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	h "github.com/sauropod-operator/sauropod/test/harness"
)

func dropStatus(c *h.Cluster) {
	c.Operator.Stop()
	patch := client.RawPatch(types.JSONPatchType, []byte(`[{"op": "replace", "path": "/status", "value": {}}]`))
	c.Must(h.Client.Status().Patch(c.T.Context(), c.Resource(), patch))
	c.Operator.Start()
}

// remake deletes the resource, orphaning its objects, and makes it again under a running operator.
func remake(c *h.Cluster) {
	old := c.Resource()
	again := &ytv1.Ytsaurus{ObjectMeta: metav1.ObjectMeta{Name: c.Name}, Spec: *old.Spec.DeepCopy()}
	c.Must(h.Client.Delete(c.T.Context(), old, client.PropagationPolicy(metav1.DeletePropagationOrphan)))
	c.Eventually("the resource to go", func() bool {
		return apierrors.IsNotFound(h.Client.Get(c.T.Context(), client.ObjectKeyFromObject(old), old))
	})
	c.Create(again)
}

func TestARestoredResourceIsTheRunningCluster(t *testing.T) {
	t.Parallel()
	for name, restore := range map[string]func(*h.Cluster){"without status": dropStatus, "made again": remake} {
		t.Run(name, func(t *testing.T) {
			bothWays(t, func(t *testing.T, w way) {
				c := h.Running(t, storageOnly, w.allow)
				jobs := len(h.Sandbox.JobRuns(c.Namespace))
				restore(c)
				expectRunning(c)
				h.Equal(c, "Jobs that ran", jobs, len(h.Sandbox.JobRuns(c.Namespace)))

				// First with a cell removed, then with read-only masters that are stopping.
				holds := []hold{holdCellRemoval(c), holdStop(c, "ms-0")}
				c.Edit(h.Image(h.Major))
				for _, at := range holds {
					at.reached()
					restore(c)
					if status := awaitSeen(c); status.State != ytv1.StateUpdating || len(status.UpdateStatus.Debts) == 0 {
						t.Errorf("the state is %s with the debts %v, want Updating with some", status.State, status.UpdateStatus.Debts)
					}
					at.release()
				}
				expectRunning(c, storageWorkloads...)
				expectImage(c, h.Major, storageWorkloads...)
				expectCells(c)
				h.Equal(c, "further initialisations", 0, c.YT().Report().Initializations)
			})
		})
	}
}
