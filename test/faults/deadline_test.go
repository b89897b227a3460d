package faults

import (
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	"github.com/sauropod-operator/sauropod/internal/operator"
	"github.com/sauropod-operator/sauropod/internal/sandbox/node"
	"github.com/sauropod-operator/sauropod/internal/sandbox/ytsim"
	h "github.com/sauropod-operator/sauropod/test/harness"
)

const deadline = time.Hour

// clock is the operator's, which a test can put forward.
type clock struct{ ahead atomic.Int64 }

func (k *clock) now() time.Time { return time.Now().Add(time.Duration(k.ahead.Load())) }

func runningOnClock(t *testing.T, edit func(*spec)) (*h.Cluster, *clock) {
	c, k := h.Bare(t), &clock{}
	c.Operator.Configure = func(options *operator.Options) { options.Now = k.now }
	c.Operator.Start()
	c.Deploy(h.Example(t), edit, func(s *spec) { s.UpdatePolicy.ProgressDeadline = &metav1.Duration{Duration: deadline} })
	c.AwaitState(ytv1.StateRunning)
	c.Mark()
	return c, k
}

// awaitOverdue lets deadlines pass until the cluster is stalled. It then puts the clock right, as pods go by the real one.
func (k *clock) awaitOverdue(c *h.Cluster, reason string, words ...string) {
	c.T.Helper()
	expectNotStalled(c)
	var stalled *metav1.Condition
	c.Eventually("Stalled by "+reason, func() bool {
		k.ahead.Add(int64(deadline + time.Minute))
		c.Poke()
		stalled = meta.FindStatusCondition(c.Resource().Status.Conditions, ytv1.ConditionStalled)
		return stalled.Status == metav1.ConditionTrue && stalled.Reason == reason
	})
	expectWords(c, stalled.Message, words...)
	c.AwaitEvent(reason, words...)
	k.ahead.Store(0)
}

func expectNotStalled(c *h.Cluster) {
	c.T.Helper()
	if stalled := meta.FindStatusCondition(c.Resource().Status.Conditions, ytv1.ConditionStalled); stalled.Status != metav1.ConditionFalse {
		c.T.Errorf("stalled by %s: %s", stalled.Reason, stalled.Message)
	}
}

func TestAnOverduePodIsNamedWithItsCauseAndTheWayOut(t *testing.T) {
	c, clock := runningOnClock(t, storageOnly)
	for _, tc := range []struct {
		cause, wayOut, image string
		nodeSelector         map[string]string
	}{
		{cause: "ImagePull", wayOut: "check the image's name", image: h.Patch + missing},
		{cause: "CrashLoop", wayOut: "read its logs", image: h.Patch + crashing},
		{cause: "Unschedulable", wayOut: "make room", nodeSelector: map[string]string{node.NowhereLabel: "true"}},
	} {
		c.Mark()
		c.Edit(func(s *spec) { s.DataNodes[0].Image, s.DataNodes[0].NodeSelector = tc.image, tc.nodeSelector })
		c.AwaitWaiting(tc.cause)
		clock.awaitOverdue(c, tc.cause, "dnd-3", "Way out: "+tc.wayOut)
		c.ExpectRestarted("dnd-3")

		c.Edit(func(s *spec) { s.DataNodes[0].Image, s.DataNodes[0].NodeSelector = "", nil })
		expectRunning(c, "dnd-3")
		expectNotStalled(c)
	}
}

func TestADeadlineForcesNoGateAndForgivesNoDebt(t *testing.T) {
	c, clock := runningOnClock(t, storageOnly)
	c.YT().SetChunkCount(ytsim.LostVitalChunks, 7)
	c.Edit(fullStop, h.Image(h.Major))
	c.AwaitWaiting("NoLostVitalChunks")
	clock.awaitOverdue(c, "GateRefuses", "gate NoLostVitalChunks", "Way out", "skipGates")
	expectUntouched(c)

	recovery := holdCalls(c, "the first new cell", func(call ytsim.Call) bool { return call.Command == "create" && !call.Native })
	c.YT().SetChunkCount(ytsim.LostVitalChunks, 0)
	recovery.reached()
	c.AwaitWaiting("WaitingForTabletCellsRecovery")
	clock.awaitOverdue(c, "RequestFails", "Way out")
	h.Equal(c, "debts", []string{"TabletCellsRemoved"}, c.Resource().Status.UpdateStatus.Debts)

	recovery.release()
	expectRunning(c, storageWorkloads...)
	expectNotStalled(c)
	expectCells(c)
}
