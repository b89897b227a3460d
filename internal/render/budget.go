package render

import (
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/sauropod-operator/sauropod/internal/revision"
)

// DisruptionBudget keeps evictions within a group's budget. That is at least 1, so a node can always be drained.
func DisruptionBudget(rev *revision.Revision, maxUnavailable int32) *policyv1.PodDisruptionBudget {
	workload := rev.StatefulSet
	return &policyv1.PodDisruptionBudget{
		TypeMeta:   typeMeta("policy/v1", "PodDisruptionBudget"),
		ObjectMeta: metav1.ObjectMeta{Namespace: workload.Namespace, Name: workload.Name, Labels: workload.Labels},
		Spec: policyv1.PodDisruptionBudgetSpec{
			Selector:                   workload.Spec.Selector,
			MaxUnavailable:             new(intstr.FromInt32(maxUnavailable)),
			UnhealthyPodEvictionPolicy: new(policyv1.AlwaysAllow),
		},
	}
}
