package rollout

import (
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/sauropod-operator/sauropod/internal/component"
	"github.com/sauropod-operator/sauropod/internal/render"
)

// builtBudget is a PodDisruptionBudget, kept so that a pass at rest builds none.
type builtBudget struct {
	fingerprint    string
	maxUnavailable int32
	object         client.Object
}

// disruptionBudgets holds evictions to what a rolling update of each stateful or proxy group would allow itself.
func (p *pass) disruptionBudgets(groups []*group) []client.Object {
	var objects []client.Object
	for _, g := range groups {
		if info := g.id.Kind.Info(); info.Class == component.Stateless && !info.Proxy {
			continue
		}
		most := p.budgetOf(g)
		// An eviction knows nothing of racks.
		if g.id.Kind == component.DataNode {
			most = 1
		}
		built := p.budgets[g.id]
		if built.fingerprint != g.applied.Fingerprint || built.maxUnavailable != most {
			built = builtBudget{g.applied.Fingerprint, most, render.DisruptionBudget(g.applied, most)}
			p.budgets[g.id] = built
		}
		objects = append(objects, built.object)
	}
	return objects
}
