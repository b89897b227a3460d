package sandbox_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/sauropod-operator/sauropod/internal/sandbox/node"
)

func holding(size string) func(*corev1.PersistentVolumeClaim) bool {
	return func(claim *corev1.PersistentVolumeClaim) bool {
		return claim.Status.Phase == corev1.ClaimBound && claim.Status.Capacity.Storage().String() == size
	}
}

func TestClaimsGrowAsTheirClassAllows(t *testing.T) {
	f := newFixture(t)
	f.cluster()
	claims := f.core.PersistentVolumeClaims(f.ns)
	grow := func(name string) error {
		await(f, claims.Get, name, holding("1Gi"))
		_, err := claims.Patch(t.Context(), name, types.MergePatchType, []byte(`{"spec":{"resources":{"requests":{"storage":"2Gi"}}}}`), metav1.PatchOptions{})
		return err
	}

	f.check(grow("data-ms-0"))
	await(f, claims.Get, "data-ms-0", holding("2Gi"))

	for _, class := range []string{node.FixedClass, "unknown"} {
		f.servers(class, "discovery", 1, f.withClaim("storageClassName: "+class))
		if err := grow("data-" + class + "-0"); !apierrors.IsForbidden(err) {
			t.Errorf("growing a claim of the class %s: got %v, want a refusal", class, err)
		}
	}

	f.servers("ds", "discovery", 1, f.withClaim("storageClassName: "+node.OfflineClass))
	pod := f.pod("ds-0", ready)
	f.check(grow("data-ds-0"))
	await(f, claims.Get, "data-ds-0", func(claim *corev1.PersistentVolumeClaim) bool {
		return holding("1Gi")(claim) && len(claim.Status.Conditions) == 1 && claim.Status.Conditions[0].Type == corev1.PersistentVolumeClaimFileSystemResizePending
	})
	f.deletePod("ds-0")
	f.pod("ds-0", replaced(pod, ready))
	if claim, err := claims.Get(t.Context(), "data-ds-0", metav1.GetOptions{}); err != nil || !holding("2Gi")(claim) || len(claim.Status.Conditions) > 0 {
		t.Errorf("after the restart: %+v, %v", claim.Status, err)
	}
}
