package rollout

import (
	"slices"

	"github.com/sauropod-operator/sauropod/internal/component"
	"github.com/sauropod-operator/sauropod/internal/plan"
	"github.com/sauropod-operator/sauropod/internal/revision"
)

// reconsider lets an edit reach the frozen wave, where that is safe. A wave that has stopped its pods must go
// on, though to another target if need be. Any other is dropped, and what is still wanted is planned again.
func (p *pass) reconsider() {
	if p.wave() == nil {
		return
	}
	members := p.unfinished()
	switch {
	case len(members) == 0:
		if p.stuckBehindEdit() {
			p.dropWave()
		}
	case p.book.Update.Committed:
		p.retarget(members)
	case p.shutdownIsDue() || slices.ContainsFunc(members, func(m *plan.Member) bool { return !p.stillWanted(m) }):
		p.dropWave()
	}
}

func (p *pass) stillWanted(member *plan.Member) bool {
	verdict, g := p.plan.Verdicts[member.Group], p.byID[member.Group]
	// A reverted group has nothing left to change while its last pod is on the way back.
	goes := verdict.Action == plan.Update || (verdict.Action == plan.Keep && verdict.Selector.Allowed)
	return goes && g.desired.Fingerprint == member.Target && verdict.Selector.Strategy == member.Strategy
}

// stuckBehindEdit is true when only a wave's last steps are left, and a later edit, which may be their cure,
// waits behind them. Dropping the wave loses nothing: its debts and migrations are in the ledger.
func (p *pass) stuckBehindEdit() bool {
	return p.desired != nil && len(p.plan.Waves) > 0 && p.wave().Members[0].Inputs != p.desired.digest
}

// retarget sends stopped groups to another revision. Masters go first, as they decide what the others may run,
// and until they have left read-only they can still go back.
func (p *pass) retarget(members []*plan.Member) {
	var masters, others []*plan.Member
	for _, member := range members {
		if member.Group.Kind == component.Master {
			masters = append(masters, member)
		} else {
			others = append(others, member)
		}
	}

	images, newImage := map[string]bool{}, false
	for _, member := range masters {
		g := p.byID[member.Group]
		next := g.template()
		if p.mayRetarget(member) {
			next = g.desired
		}
		images[next.Image], newImage = true, newImage || next.Image != g.template().Image
	}
	if newImage && len(images) > 1 {
		masters = nil
	}
	for _, member := range slices.Concat(masters, others) {
		if p.mayRetarget(member) {
			p.note(p.restartOn(member, p.byID[member.Group].desired))
		}
	}
}

func (p *pass) mayRetarget(member *plan.Member) bool {
	g, verdict := p.byID[member.Group], p.plan.Verdicts[member.Group]
	if g.desired == nil || g.desired.Fingerprint == member.Target || verdict.Action == "" {
		return false
	}
	if g.id.Kind != component.Master && g.id.Kind.Info().Core {
		masters := p.only(component.Master).template().Image
		if plan.Beside(&p.policy, g.desired.Image, masters, masters) != nil {
			return false
		}
	}
	// Going back needs no selector: it is how a user gets out of a wave that cannot end.
	if g.desired.Fingerprint == g.record.Applied {
		return true
	}
	if verdict.Action != plan.Update || verdict.Member.Open == plan.AskReign {
		return false
	}
	err := p.check(g, plan.Bulk)
	p.note(err)
	return err == nil
}

func (p *pass) restartOn(member *plan.Member, target *revision.Revision) error {
	if err := p.store(target); err != nil {
		return err
	}
	g := p.byID[member.Group]
	member.Target, member.Inputs = target.Fingerprint, p.desired.digest
	g.write(target)
	g.record.Stopped = true
	p.book.Update.Step = p.wave().Index(plan.StopPods)
	p.tell("Retargeted", "%s now goes to the edited spec", g.id)
	return nil
}
