package faults

import (
	"slices"
	"strings"
	"sync/atomic"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/sauropod-operator/sauropod/internal/sandbox/ytsim"
	h "github.com/sauropod-operator/sauropod/test/harness"
)

// hold keeps an update at one point, so that a test never races it. Make it before the update starts.
type hold struct {
	// reached waits until the update is there.
	reached, release func()
}

// holdCalls fails the calls to YTsaurus that match.
func holdCalls(c *h.Cluster, what string, matches func(ytsim.Call) bool) hold {
	var hit atomic.Bool
	c.YT().Intercept(func(call ytsim.Call) ytsim.Outcome {
		if !matches(call) {
			return ytsim.Pass
		}
		hit.Store(true)
		return ytsim.Fail
	})
	return hold{reached: func() { c.Eventually(what, hit.Load) }, release: func() { c.YT().Intercept(nil) }}
}

// holdCellRemoval lets one tablet cell be removed, and no other.
func holdCellRemoval(c *h.Cluster) hold {
	var removals atomic.Int32
	return holdCalls(c, "the removal of a second cell", func(call ytsim.Call) bool {
		return call.Command == "remove" && !strings.Contains(call.Path, "@") && removals.Add(1) > 1
	})
}

// holdDrain keeps a node from being drained.
func holdDrain(c *h.Cluster, pod string) hold {
	return holdCalls(c, "the drain of "+pod, func(call ytsim.Call) bool {
		return call.Command == "add_maintenance" && strings.HasPrefix(call.Path, pod+".")
	})
}

// holdStop keeps a pod from going once it is deleted.
func holdStop(c *h.Cluster, pod string) hold {
	set := func(finalizers ...string) {
		h.Update(c, pod, func(pod *corev1.Pod) { pod.Finalizers = finalizers })
	}
	set("sauropod.test/hold")
	return hold{
		reached: func() {
			c.Eventually(pod+" to be stopping", func() bool { return h.Get[corev1.Pod](c, pod).DeletionTimestamp != nil })
		},
		release: func() { set() },
	}
}

// holdStart leaves no room for some pods, if they have an image.
func holdStart(c *h.Cluster, image string, pods ...string) hold {
	h.Sandbox.SetUnschedulable(c.Namespace, func(pod *corev1.Pod) bool {
		return pod.Labels[batchv1.JobNameLabel] == "" && pod.Spec.Containers[0].Image == image && slices.Contains(pods, pod.Name)
	})
	return hold{
		reached: func() { c.AwaitWaiting("Unschedulable") },
		release: func() { h.Sandbox.SetUnschedulable(c.Namespace, nil) },
	}
}

// holdEndOfSafeMode keeps safe mode on after read-only has ended.
func holdEndOfSafeMode(c *h.Cluster) hold {
	var thawed atomic.Bool
	return holdCalls(c, "the end of safe mode", func(call ytsim.Call) bool {
		if strings.HasSuffix(call.Command, "exit_read_only") {
			thawed.Store(true)
		}
		return thawed.Load() && call.Mutating && strings.HasSuffix(call.Path, "enable_safe_mode")
	})
}
