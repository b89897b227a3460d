package harness

import (
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	"github.com/sauropod-operator/sauropod/internal/sandbox/node"
)

// Mark makes now the time that expectations count from.
func (c *Cluster) Mark() {
	c.T.Helper()
	c.pods = map[string]types.UID{}
	for _, pod := range c.Pods() {
		c.pods[pod.Name] = pod.UID
	}
	c.history = len(Sandbox.History(c.Namespace))
	c.YT().ResetReport()
	c.Operator.mark()
}

// Pods lists the pods of all groups.
func (c *Cluster) Pods() []corev1.Pod {
	c.T.Helper()
	var list corev1.PodList
	c.Must(Client.List(c.T.Context(), &list, client.InNamespace(c.Namespace)))
	return slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool { return pod.Labels[batchv1.JobNameLabel] != "" })
}

// History lists the starts and stops of pods since the mark.
func (c *Cluster) History() []node.PodEvent { return Sandbox.History(c.Namespace)[c.history:] }

// Stopped lists the pods that have stopped since the mark, in order, as often as they did.
func (c *Cluster) Stopped() []string {
	var pods []string
	for _, event := range c.History() {
		if event.Kind == node.Stopped {
			pods = append(pods, event.Pod)
		}
	}
	return pods
}

// Replaced lists, by UID, the pods of the mark that are gone or going.
func (c *Cluster) Replaced() []string {
	c.T.Helper()
	kept := map[types.UID]bool{}
	for _, pod := range c.Pods() {
		kept[pod.UID] = pod.DeletionTimestamp == nil
	}
	var replaced []string
	for name, uid := range c.pods {
		if !kept[uid] {
			replaced = append(replaced, name)
		}
	}
	slices.Sort(replaced)
	return replaced
}

// ExpectRestarted checks that since the mark exactly these pods were replaced, and none twice. A workload's name
// stands for all its pods.
func (c *Cluster) ExpectRestarted(names ...string) {
	c.T.Helper()
	var want []string
	for _, name := range names {
		before := len(want)
		for pod := range c.pods {
			if pod == name || workloadOf(pod) == name {
				want = append(want, pod)
			}
		}
		if len(want) == before {
			c.T.Errorf("there was no pod or workload %s", name)
		}
	}
	slices.Sort(want)
	Equal(c, "replaced pods", want, c.Replaced())
	stopped := slices.Sorted(slices.Values(c.Stopped()))
	if len(slices.Compact(slices.Clone(stopped))) != len(stopped) {
		c.T.Errorf("a pod stopped twice: %v", stopped)
	}
}

func workloadOf(pod string) string {
	for _, deployment := range []string{"ytsaurus-ui-deployment", "strawberry-controller"} {
		if strings.HasPrefix(pod, deployment) {
			return deployment
		}
	}
	return pod[:strings.LastIndex(pod, "-")]
}

// ExpectSafe checks that the simulator has seen no unsafe act since the mark, and that nothing is owed.
func (c *Cluster) ExpectSafe() {
	c.T.Helper()
	for _, act := range c.YT().Report().Unsafe {
		c.T.Errorf("unsafe: %s", act)
	}
	for _, debt := range c.YT().Outstanding() {
		c.T.Errorf("unpaid: %s", debt)
	}
}

// ExpectRest checks that further passes write nothing, before or after a restart of the operator.
func (c *Cluster) ExpectRest() {
	c.T.Helper()
	c.Poke()
	c.Operator.mark()
	c.Poke()
	c.Operator.Restart()
	c.Poke()
	Equal(c, "writes at rest", nil, c.Operator.Writes())
}

// Group returns a group's entry in a status.
func Group(c *Cluster, status *ytv1.YtsaurusStatus, id string) ytv1.GroupStatus {
	c.T.Helper()
	at := slices.IndexFunc(status.Groups, func(group ytv1.GroupStatus) bool { return group.Component+"/"+group.Name == id })
	if at < 0 {
		c.T.Fatalf("status has no group %s", id)
	}
	return status.Groups[at]
}

// ExpectHeld checks that a group is held, with all the words in its reason, remedy or differences.
func (c *Cluster) ExpectHeld(status *ytv1.YtsaurusStatus, id string, words ...string) {
	c.T.Helper()
	group := Group(c, status, id)
	if text := strings.Join(append(group.Differences, group.Reason, group.Remedy), "\n"); group.State != ytv1.GroupHeld || !HasAll(text, words...) {
		c.T.Errorf("%s is %s, want it Held with %q in:\n%s", id, group.State, words, text)
	}
}

// Events lists the messages of the resource's Events with a reason, as often as each was recorded.
func (c *Cluster) Events(reason string) []string {
	c.T.Helper()
	var list corev1.EventList
	c.Must(Client.List(c.T.Context(), &list, client.InNamespace(c.Namespace), client.MatchingFields{"reason": reason, "involvedObject.kind": "Ytsaurus"}))
	var messages []string
	for _, event := range list.Items {
		messages = append(messages, slices.Repeat([]string{event.Message}, int(event.Count))...)
	}
	return messages
}

// AwaitEvent waits for an Event with a reason, and a message that has all the words.
func (c *Cluster) AwaitEvent(reason string, words ...string) {
	c.T.Helper()
	c.Eventually("an Event "+reason+" with "+strings.Join(words, ", "), func() bool {
		return slices.ContainsFunc(c.Events(reason), func(message string) bool { return HasAll(message, words...) })
	})
}

// Equal fails the test if two values differ. Nil equals empty.
func Equal[T any](c *Cluster, what string, want, got T) {
	c.T.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		c.T.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
