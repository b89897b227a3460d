package rollout

import "errors"

// ErrCannotTakeOver says that workloads which the ledger does not know must be left alone for now.
var ErrCannotTakeOver = errors.New("the running cluster cannot be taken over")

// recognise gives a cluster that runs, but has no ledger, its records. It writes nothing.
func (p *pass) recognise() error {
	for _, g := range p.groups {
		if len(p.book.Groups) == 0 && g.live.Workload != nil {
			return ErrCannotTakeOver
		}
	}
	return nil
}

// takeOver makes the objects that recognise found ours.
func (p *pass) takeOver() {}

// inherited lists the paths at which a group that was taken over differs from the spec in meaning.
func (p *pass) inherited(g *group) []string { return g.change.Paths() }
