package rollout

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sauropod-operator/sauropod/internal/component"
	"github.com/sauropod-operator/sauropod/internal/live"
	"github.com/sauropod-operator/sauropod/internal/plan"
	"github.com/sauropod-operator/sauropod/internal/ytadmin"
)

// roomForCells refuses a drain that could never end.
func (p *pass) roomForCells(g *group, pods []live.Pod) error {
	fits, err := p.cellsFitWithout(g, pods)
	if err == nil && !fits {
		return refuse("no other tablet node has a free slot for its cells")
	}
	return err
}

// tabletNodesCanRoll reports whether each node's cells, in turn, have somewhere to go.
func (p *pass) tabletNodesCanRoll(g *group) (bool, error) {
	for _, pod := range stayingPods(g).Pods {
		if pod.PodHash == g.desired.PodHash || !pod.Ready {
			continue
		}
		if fits, err := p.cellsFitWithout(g, []live.Pod{pod}); err != nil || !fits {
			return false, err
		}
	}
	return true, nil
}

// awaitTabletNodesComing keeps a node that is only restarting from costing the others a full stop.
func (p *pass) awaitTabletNodesComing() error {
	for _, g := range p.of(component.TabletNode) {
		for ordinal := range int(g.staying()) {
			pod, exists := g.live.Pod(ordinal)
			switch {
			case !exists:
				return awaitComeback(g.applied.Instances.Pod(ordinal))
			case pod.Terminating || !p.isBroken(g, pod):
				if err := p.back(g, pod); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// cellsFitWithout reports whether the cells on some pods find free slots on nodes that their bundles accept.
// The bundle controller finds spare nodes for its own bundles.
func (p *pass) cellsFitWithout(g *group, pods []live.Pod) (bool, error) {
	nodes, err := p.nodes()
	if err != nil {
		return false, err
	}
	bundles, err := p.bundles()
	if err != nil {
		return false, err
	}
	free, displaced := freeSlots(nodes), map[string]int{}
	for _, pod := range pods {
		address, node, _ := findNode(nodes, g, pod)
		delete(free, address)
		for _, slot := range node.TabletSlots {
			if slot.CellID != "" {
				displaced[slot.Bundle]++
			}
		}
	}

	hosts := map[string][]string{}
	for _, bundle := range bundles {
		if bundle.Managed {
			delete(displaced, bundle.Name)
		}
		for _, address := range slices.Sorted(maps.Keys(free)) {
			if matches, _ := ytadmin.MatchesTagFilter(bundle.NodeTagFilter, nodes[address].Tags); matches {
				hosts[bundle.Name] = append(hosts[bundle.Name], address)
			}
		}
	}
	// The choosiest bundle picks first.
	order := slices.SortedFunc(maps.Keys(displaced), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(hosts[a]), len(hosts[b])), cmp.Compare(a, b))
	})
	for _, bundle := range order {
		for _, address := range hosts[bundle] {
			placed := min(free[address], displaced[bundle])
			free[address] -= placed
			displaced[bundle] -= placed
		}
		if displaced[bundle] > 0 {
			return false, nil
		}
	}
	return true, nil
}

func freeSlots(nodes map[string]ytadmin.Node) map[string]int {
	free := map[string]int{}
	for address, node := range nodes {
		closed := node.Flags[ytadmin.Decommission] || node.Flags[ytadmin.DisableTabletCells] || len(node.CMSMaintenance) > 0
		if node.State != ytadmin.NodeOnline || closed {
			continue
		}
		for _, slot := range node.TabletSlots {
			if slot.CellID == "" {
				free[address]++
			}
		}
	}
	return free
}

// roomToShrink refuses a scale-down after which replicas or cells would have nowhere to go.
func (p *pass) roomToShrink(g *group, leaving []live.Pod) error {
	const remedy = "raise instanceCount again, or add nodes first"
	switch g.id.Kind {
	case component.TabletNode:
		fits, err := p.cellsFitWithout(g, leaving)
		if err == nil && !fits {
			return poll("%s cannot shrink: the other tablet nodes have no free slots for its cells", g.id).needsPerson(CauseNoRoom, remedy)
		}
		return err
	case component.DataNode:
		var groups []plan.DataNodes
		for _, other := range p.of(component.DataNode) {
			groups = append(groups, plan.DataNodes{Revision: other.applied, Now: other.count(), Then: other.count() - other.leaving})
		}
		if why := plan.NoRoomForReplicas(groups); why != "" {
			return await("%s cannot shrink: %s", g.id, why).needsPerson(CauseNoRoom, remedy)
		}
	}
	return nil
}
