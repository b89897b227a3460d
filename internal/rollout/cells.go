package rollout

import (
	"context"
	"maps"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/sauropod-operator/sauropod/internal/ledger"
	"github.com/sauropod-operator/sauropod/internal/plan"
	"github.com/sauropod-operator/sauropod/internal/ytadmin"
)

// cellsInAPass bounds the calls of one pass, so that a cluster with many cells holds no worker for long.
const cellsInAPass = 50

func (p *pass) saveCells(plan.Step) error {
	if p.book.Debts.TabletCells != nil {
		return nil
	}
	disabled, err := ask(p, (*ytadmin.Client).BundleControllerDisabled)
	if err != nil {
		return err
	}
	counts, err := p.runningCells()
	if err != nil {
		return err
	}
	p.book.Debts.TabletCells = &ledger.TabletCells{Counts: counts, BundleControllerDisabled: disabled}
	p.freeze()
	return nil
}

// runningCells counts each bundle's cells, without those that are on their way out.
func (p *pass) runningCells() (map[string]int, error) {
	cells, err := p.cells()
	counts := map[string]int{}
	for _, cell := range cells {
		if cell.LifeStage == ytadmin.LifeStageRunning {
			counts[cell.Bundle]++
		}
	}
	return counts, err
}

func (p *pass) removeCells(plan.Step) error {
	if err := p.setBundleControllerDisabled(ptr.To(true)); err != nil {
		return err
	}
	return p.removeRunningCells()
}

func (p *pass) removeRunningCells() error {
	cells, err := p.cells()
	if err != nil {
		return err
	}
	// A cell that appeared after the count was saved is owed too.
	running, _ := p.runningCells()
	for bundle, count := range running {
		p.book.Debts.TabletCells.Counts[bundle] = max(count, p.book.Debts.TabletCells.Counts[bundle])
	}
	removed := 0
	for _, cell := range cells {
		if cell.LifeStage != ytadmin.LifeStageRunning {
			continue
		}
		if removed++; removed > cellsInAPass {
			return poll("more tablet cells to be removed")
		}
		if err := p.do(func(yt *ytadmin.Client, ctx context.Context) error { return yt.RemoveCell(ctx, cell.ID) }); err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) awaitCellsRemoved(plan.Step) error {
	if err := p.removeRunningCells(); err != nil {
		return err
	}
	cells, err := p.cells()
	if err == nil && len(cells) > 0 {
		return poll("the tablet cells to go").because(CauseSlow, "check the tablet nodes, or hold them to get the cells back")
	}
	return err
}

// restoreCells pays the debt. Each call to create adds a cell, so the count is always read first.
func (p *pass) restoreCells() error {
	owed := p.book.Debts.TabletCells
	if owed == nil {
		return nil
	}
	bundles, err := p.bundles()
	if err != nil {
		return err
	}
	running, err := p.runningCells()
	if err != nil {
		return err
	}
	created := 0
	for _, name := range slices.Sorted(maps.Keys(owed.Counts)) {
		if !slices.ContainsFunc(bundles, func(bundle ytadmin.Bundle) bool { return bundle.Name == name }) {
			continue
		}
		for range owed.Counts[name] - running[name] {
			if created++; created > cellsInAPass {
				return poll("more tablet cells to be created")
			}
			if err := p.do(func(yt *ytadmin.Client, ctx context.Context) error { return yt.CreateCell(ctx, name) }); err != nil {
				return err
			}
		}
	}
	if err := p.setBundleControllerDisabled(owed.BundleControllerDisabled); err != nil {
		return err
	}
	p.book.Debts.TabletCells = nil
	return nil
}

func (p *pass) setBundleControllerDisabled(disabled *bool) error {
	return p.do(func(yt *ytadmin.Client, ctx context.Context) error {
		return yt.SetBundleControllerDisabled(ctx, disabled)
	})
}

func (p *pass) recoverCells(plan.Step) error {
	if err := p.restoreCells(); err != nil {
		return err
	}
	return p.passGates([]gate{bundlesHealthy}, nil, nil)
}
