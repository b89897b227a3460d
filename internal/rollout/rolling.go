package rollout

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/sauropod-operator/sauropod/internal/component"
	"github.com/sauropod-operator/sauropod/internal/live"
	"github.com/sauropod-operator/sauropod/internal/plan"
	"github.com/sauropod-operator/sauropod/internal/revision"
	"github.com/sauropod-operator/sauropod/internal/ytadmin"
)

func (p *pass) replacePods(plan.Step) error {
	return p.eachMember(p.unfinished(), func(g *group, member *plan.Member, target *revision.Revision) error {
		switch {
		case member.Procedure == plan.OnDelete:
			return p.awaitDeletion(g, target)
		case g.id.Kind.Info().Deployment:
			return p.rollDeployment(g, target)
		}
		return p.roll(g, target, func(pod live.Pod) bool { return pod.PodHash != target.PodHash })
	})
}

func (p *pass) awaitDeletion(g *group, target *revision.Revision) error {
	p.begin(g, target)
	for _, pod := range stayingPods(g).Pods {
		if pod.PodHash != target.PodHash && !pod.Terminating {
			return await("a person to delete the pod %s", pod.Name).
				because(CauseOnDelete, "delete the outdated pods, or choose another strategy")
		}
	}
	return p.awaitBack(g, target)
}

// rollDeployment gates the write, since a Deployment rolls as soon as it is written.
func (p *pass) rollDeployment(g *group, target *revision.Revision) error {
	if g.template().PodHash != target.PodHash && g.live.Ready() > 0 {
		if err := p.passGates(healthGates, g, nil); err != nil {
			return err
		}
	}
	p.begin(g, target)
	return p.awaitBack(g, target)
}

// roll replaces a group's outdated pods. It keeps no state of its own, and promises that:
//   - a pod that serves stops only within the budget, after the gates and its drain;
//   - a pod counts against the budget until YTsaurus says that it is back, and its drain is lifted;
//   - an outdated pod that is already down is replaced at once, so that a corrected spec always lands.
func (p *pass) roll(g *group, target *revision.Revision, outdated func(live.Pod) bool) error {
	var serving, down, sick []live.Pod
	var waiting error
	away := 0
	for ordinal := range int(g.staying()) {
		name := target.Instances.Pod(ordinal)
		pod, exists := g.live.Pod(ordinal)
		var err error
		switch {
		case !exists:
			err = await("the pod %s to be created", name)
		case pod.Terminating:
			err = awaitPod(pod)
		case !outdated(pod):
			if err = p.back(g, pod); err == nil {
				if err = p.undrain(g, pod); err == nil {
					continue
				}
			}
		case p.isDown(g, pod) && pod.Ready:
			sick = append(sick, pod)
		case p.isDown(g, pod):
			down = append(down, pod)
		default:
			serving = append(serving, pod)
		}
		p.wantedDrains[drainTag(forUpdate, name)] = true
		if err != nil {
			away++
			waiting = telling(waiting, err)
		}
	}

	// A pod that looks ready but does not serve may be about to, so those go one at a time.
	if len(down) == 0 && len(sick) > 0 && away == 0 {
		down = sick[:1]
	}
	if len(down) > 0 {
		p.begin(g, target)
		return p.replace(g, down)
	}
	if len(serving) == 0 {
		if len(sick) > 0 {
			return waiting
		}
		// Pods that are still to be made must not come back outdated.
		if waiting != nil && g.applied.PodHash != target.PodHash {
			p.begin(g, target)
		}
		if err := p.awaitBack(g, target); err != nil || asWait(waiting) == nil || asWait(waiting).Cause == Cause(live.Unschedulable) {
			return err
		}
		return waiting
	}
	room := p.budget(g) - away - len(sick)
	if room <= 0 {
		return waiting
	}
	return telling(p.stopNext(g, target, serving, room, away == 0), waiting)
}

// budget is how many of a group's pods may be away at once.
func (p *pass) budget(g *group) int {
	count := int(g.staying())
	budget := count - int(g.minReady())
	if p.desired != nil {
		if most := p.desired.selection.For(g.id).MaxUnavailable; most != nil {
			budget, _ = intstr.GetScaledValueFromIntOrPercent(most, count, false)
		}
	}
	if g.id.Kind == component.Master {
		return 1
	}
	return max(1, min(budget, count-1))
}

// isDown is true for a pod whose replacement takes nothing away. A ready pod is down only if YTsaurus says so
// outright: an entry that we cannot find proves nothing.
func (p *pass) isDown(g *group, pod live.Pod) bool {
	kind := g.id.Kind
	switch {
	case pod.Trouble != live.Trouble{} && !pod.Ready:
		return true
	case kind == component.Master:
		if cell, err := p.cellOf(g); err == nil && cell.HasQuorum() {
			peer, known := cell.Peer(addressOf(g, pod))
			return (known && !peer.Active) || (!known && !pod.Ready)
		}
	case kind.IsNode():
		if nodes, err := p.nodes(); err == nil {
			_, node, known := findNode(nodes, g, pod)
			return (known && node.State == ytadmin.NodeOffline) || (!pod.Ready && !registeredSince(node, pod))
		}
	}
	return !pod.Ready
}

// stopNext takes as many pods as there is room for through the gates and their drains.
func (p *pass) stopNext(g *group, target *revision.Revision, pods []live.Pod, room int, restAreBack bool) error {
	pods, lastGoesAlone, err := p.inOrder(g, pods)
	if err != nil {
		// The gates say more about a cluster that does not answer.
		return telling(p.passGates(healthGates, g, nil), err)
	}
	if lastGoesAlone && len(pods) > 1 {
		room = min(room, len(pods)-1)
	} else if lastGoesAlone && !restAreBack {
		return nil
	}

	var chosen []live.Pod
	var waiting error
	for _, pod := range pods[:min(room, len(pods))] {
		next := append(slices.Clone(chosen), pod)
		if waiting = p.passGates(slices.Concat(healthGates, ownGates[g.id.Kind]), g, next); waiting != nil {
			break
		}
		chosen = next
	}
	if len(chosen) == 0 {
		return waiting
	}

	p.begin(g, target)
	var drained []live.Pod
	for _, pod := range chosen {
		if err := p.makeReadyToStop(g, pod); err != nil {
			waiting = telling(err, waiting)
		} else {
			drained = append(drained, pod)
		}
	}
	if len(drained) == 0 {
		return waiting
	}
	return telling(p.replace(g, drained), waiting)
}

// inOrder puts pods that are being drained first, then the highest ordinal, and an active leader last.
func (p *pass) inOrder(g *group, pods []live.Pod) (ordered []live.Pod, leaderIsLast bool, err error) {
	const draining, standby, leading = 0, 1, 2
	rank := map[string]int{}
	for _, pod := range pods {
		first, last := false, false
		switch kind := g.id.Kind; {
		case kind.IsNode():
			first, err = p.isBeingDrained(g, pod)
		case kind == component.Master:
			last, err = p.leads(g, pod)
		case (kind == component.Scheduler || kind == component.ControllerAgent) && len(pods) > 1:
			var instance ytadmin.Instance
			instance, err = p.instance(g, pod)
			last = instance.Active
		}
		switch {
		case err != nil:
			return nil, false, err
		case first:
			rank[pod.Name] = draining
		case last:
			rank[pod.Name], leaderIsLast = leading, true
		default:
			rank[pod.Name] = standby
		}
	}
	slices.SortFunc(pods, func(a, b live.Pod) int {
		return cmp.Or(cmp.Compare(rank[a.Name], rank[b.Name]), cmp.Compare(b.Ordinal, a.Ordinal))
	})
	return pods, leaderIsLast, nil
}

func (p *pass) leads(g *group, pod live.Pod) (bool, error) {
	cell, err := p.cellOf(g)
	leader, ok := cell.Leader()
	return ok && leader.Address == addressOf(g, pod), err
}

func (p *pass) makeReadyToStop(g *group, pod live.Pod) error {
	switch {
	case g.id.Kind.IsNode():
		return p.drain(g, pod, forUpdate)
	case g.id.Kind == component.Master:
		return p.handOverLead(g, pod)
	}
	return nil
}

// handOverLead moves the lead to a follower, which is much quicker than an election.
func (p *pass) handOverLead(g *group, pod live.Pod) error {
	if leads, err := p.leads(g, pod); err != nil || !leads {
		return err
	}
	cell, _ := p.cellOf(g)
	at := slices.IndexFunc(cell.Peers, func(peer ytadmin.Peer) bool { return peer.Active && peer.Voting && !peer.Leader })
	if at < 0 {
		return poll("a follower to take the lead from %s", pod.Name)
	}
	err := p.do(func(yt *ytadmin.Client, ctx context.Context) error {
		return yt.SwitchLeader(ctx, cell, cell.Peers[at].Address)
	})
	return telling(err, poll("the lead to move away from %s", pod.Name))
}

// replace deletes pods, so that they come back from the group's template. The API server must first confirm
// what the decision was made on: the cache may have missed a pod going down, or coming up.
func (p *pass) replace(g *group, pods []live.Pod) error {
	if !hasTemplate(g.live, g.template()) {
		return poll("the new template of %s to be taken up", g.id)
	}
	witnesses := []*group{g}
	if g.id.Kind == component.DataNode {
		witnesses = p.of(component.DataNode)
	}
	for _, witness := range witnesses {
		now, err := p.kube.ObserveNow(p.ctx, witness.template())
		if err != nil {
			return err
		}
		same := slices.EqualFunc(now.Pods, witness.live.Pods, func(a, b live.Pod) bool {
			return a.UID == b.UID && a.Ready == b.Ready && a.Terminating == b.Terminating
		})
		if !same || (witness == g && !hasTemplate(now, g.template())) {
			return poll("a fresh look at %s", witness.id)
		}
	}
	if err := p.save(); err != nil {
		return err
	}
	g.live.Pods = slices.Clone(g.live.Pods)
	for _, pod := range pods {
		if err := p.kube.DeletePod(p.ctx, pod); err != nil {
			return err
		}
		p.tell("PodReplaced", "Deleted the pod %s of %s", pod.Name, g.id)
		gone := &g.live.Pods[slices.IndexFunc(g.live.Pods, func(other live.Pod) bool { return other.UID == pod.UID })]
		gone.Ready, gone.Terminating = false, true
	}
	p.answers = answers{silence: p.answers.silence}
	return await("the pod %s to stop", pods[0].Name)
}
