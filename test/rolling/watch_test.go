package rolling

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	"github.com/sauropod-operator/sauropod/internal/sandbox/node"
	"github.com/sauropod-operator/sauropod/internal/sandbox/ytsim"
	h "github.com/sauropod-operator/sauropod/test/harness"
)

// awaitEnd waits until all that is allowed has been updated.
func awaitEnd(c *h.Cluster) *ytv1.YtsaurusStatus {
	c.T.Helper()
	return c.Await("the end of the update", func(s *ytv1.YtsaurusStatus) bool {
		return (s.State == ytv1.StateRunning || s.State == ytv1.StateUpdateBlocked) && s.UpdateStatus.State == ""
	})
}

// finish waits for the end, checks that exactly these pods restarted and safely, and sets a new mark.
func finish(c *h.Cluster, restarted ...string) {
	c.T.Helper()
	awaitEnd(c)
	c.ExpectRestarted(restarted...)
	c.ExpectSafe()
	c.Mark()
}

// expectStandstill checks that these pods have been replaced, and that further passes take no other.
func expectStandstill(c *h.Cluster, replaced ...string) {
	c.T.Helper()
	c.Eventually("the stop of "+strings.Join(replaced, ", "), func() bool { return len(c.Stopped()) >= len(replaced) })
	c.Poke()
	c.ExpectRestarted(replaced...)
}

// awaitGate waits until status names a gate and the pod that it holds.
func awaitGate(c *h.Cluster, gate ytv1.Gate, pod string) {
	c.T.Helper()
	c.AwaitWaiting("gate "+string(gate), pod)
}

// awaitProcedure waits until status gives a group a procedure, and a reason that has all the words.
func awaitProcedure(c *h.Cluster, id, procedure string, words ...string) {
	c.T.Helper()
	c.Await(id+" to take "+procedure+": "+strings.Join(words, ", "), func(s *ytv1.YtsaurusStatus) bool {
		group := h.Group(c, s, id)
		return group.Strategy == procedure && h.HasAll(group.Reason, words...)
	})
}

// holdNewPods keeps the new pods of some workloads from running, until release is called.
func holdNewPods(c *h.Cluster, workloads ...string) (release func()) {
	h.Sandbox.SetUnschedulable(c.Namespace, func(pod *corev1.Pod) bool {
		return slices.Contains(workloads, strings.TrimSuffix(pod.GenerateName, "-"))
	})
	return func() { h.Sandbox.SetUnschedulable(c.Namespace, nil) }
}

// onDeletion calls hook once, after the gates have let a pod go and before it is deleted.
func onDeletion(c *h.Cluster, pod string, hook func()) {
	once := sync.OnceFunc(hook)
	c.Operator.Intercept(func(request *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
		if request.Method == http.MethodDelete && strings.HasSuffix(request.URL.Path, "/pods/"+pod) {
			once()
		}
		return send()
	})
}

// mostAway is the most pods of some workloads that were down at once since the mark.
func mostAway(c *h.Cluster, workloads ...string) int {
	away, most := 0, 0
	for _, event := range c.History() {
		switch {
		case !slices.Contains(workloads, event.Workload):
		case event.Kind == node.Stopped:
			away++
		default:
			away--
		}
		most = max(most, away)
	}
	return most
}

// stoppedOf lists a workload's stops since the mark, in order.
func stoppedOf(c *h.Cluster, workload string) []string {
	return slices.DeleteFunc(c.Stopped(), func(pod string) bool { return pod[:strings.LastIndex(pod, "-")] != workload })
}

// expectTurns checks that the workloads of each turn were all back before any of the next stopped.
func expectTurns(c *h.Cluster, turns ...[]string) {
	c.T.Helper()
	var latest node.PodEvent
	reached := 0
	for _, event := range c.History() {
		turn := slices.IndexFunc(turns, func(workloads []string) bool { return slices.Contains(workloads, event.Workload) })
		if turn >= reached {
			reached, latest = turn, event
		} else if turn >= 0 {
			c.T.Errorf("%s %s at %s, after %s of a later turn", event.Kind, event.Pod, event.At.Format(time.StampMilli), latest.Pod)
		}
	}
}

// countCalls counts the commands that YTsaurus gets from now on, by name.
func countCalls(c *h.Cluster) func(command string) int {
	var mutex sync.Mutex
	counts := map[string]int{}
	c.YT().Intercept(func(call ytsim.Call) ytsim.Outcome {
		mutex.Lock()
		defer mutex.Unlock()
		counts[call.Command]++
		return ytsim.Pass
	})
	return func(command string) int {
		mutex.Lock()
		defer mutex.Unlock()
		return counts[command]
	}
}
