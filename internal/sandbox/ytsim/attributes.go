package ytsim

import (
	"maps"
	"slices"

	"github.com/sauropod-operator/sauropod/internal/sandbox/ytsim/cypress"
)

// getter computes an attribute. It returns nil for one that is absent now, and an error for one that cannot be read.
type getter func(*Cluster, *cypress.Node) any

// computed holds the built-in attributes of each type. No command sets them, except for the maintenance flags.
var computed = map[string]map[string]getter{
	"sys_node": {
		"cell_id":         func(c *Cluster, _ *cypress.Node) any { return c.primaryCell().id },
		"cell_tag":        func(c *Cluster, _ *cypress.Node) any { return c.primaryCell().tag },
		"hydra_read_only": func(c *Cluster, _ *cypress.Node) any { return c.primaryCell().log.readOnly },

		"registered_master_cell_tags":              (*Cluster).registeredCellTags,
		"dynamically_propagated_masters_cell_tags": constant([]any{}),

		"chunk_replicator_enabled":         chunkOptionGetter("enable_chunk_replicator"),
		"chunk_refresh_enabled":            chunkOptionGetter("enable_chunk_refresh"),
		"chunk_requisition_update_enabled": chunkOptionGetter("enable_chunk_requisition_update"),
	},
	"chunk_map":    {"count": (*Cluster).chunkMapCount},
	"cluster_node": nodeAttributes(),
	proxyEntry: {
		"banned":               flagGetter(ban),
		"maintenance_requests": (*Cluster).maintenanceRequests,
		"liveness":             (*Cluster).liveness,
	},
	"tablet_cell": {
		"health":                 ofCell(func(_ *Cluster, cell *tabletCell) any { return cell.health }),
		"tablet_cell_bundle":     ofCell(func(_ *Cluster, cell *tabletCell) any { return cell.bundle }),
		"tablet_cell_life_stage": ofCell(func(c *Cluster, cell *tabletCell) any { return c.lifeStage(cell) }),
		"peers":                  ofCell(cellPeers),
	},
	"tablet_cell_bundle": {
		"health":            func(c *Cluster, b *cypress.Node) any { return c.bundleHealth(b.Key) },
		"tablet_cell_ids":   func(c *Cluster, b *cypress.Node) any { return c.cellIDs(b.Key) },
		"tablet_cell_count": func(c *Cluster, b *cypress.Node) any { return len(c.cellIDs(b.Key)) },
	},
	"table": {"tablet_state": (*Cluster).tabletState},
	"user":  subjectAttributes,
	"group": subjectAttributes,
}

var subjectAttributes = map[string]getter{
	"member_of":         func(c *Cluster, s *cypress.Node) any { return listOf(c.groupsOf(s.Key)) },
	"member_of_closure": func(c *Cluster, s *cypress.Node) any { return listOf(c.identities(s.Key)[1:]) },
}

func nodeAttributes() map[string]getter {
	always := func(get func(*Cluster, *node) any) getter {
		return func(c *Cluster, entry *cypress.Node) any { return get(c, c.nodes.get(entry.Key)) }
	}
	whileOnline := func(get func(*Cluster, *node) any) getter {
		return always(func(c *Cluster, n *node) any {
			if !n.online {
				return nil
			}
			return get(c, n)
		})
	}
	attributes := map[string]getter{
		"state":       always(nodeState),
		"version":     always(func(_ *Cluster, n *node) any { return n.process.version.String() }),
		"flavors":     always(func(_ *Cluster, n *node) any { return listOf(n.process.config.Flavors) }),
		"annotations": always(func(_ *Cluster, n *node) any { return n.process.config.Annotations }),
		"host":        always(func(_ *Cluster, n *node) any { return n.host() }),
		"tags":        always(func(c *Cluster, n *node) any { return listOf(c.nodeTags(n)) }),

		"maintenance_requests":          (*Cluster).maintenanceRequests,
		"use_imaginary_chunk_locations": always(usesImaginaryLocations),

		"register_time":       whileOnline(func(_ *Cluster, n *node) any { return n.registerTime }),
		"alerts":              whileOnline(func(*Cluster, *node) any { return []any{} }),
		"tablet_slots":        whileOnline((*Cluster).tabletSlots),
		"resource_limits":     whileOnline(resourceLimits),
		"resource_usage":      whileOnline(func(_ *Cluster, n *node) any { return map[string]any{"user_slots": n.jobs} }),
		"chunk_replica_count": whileOnline(func(_ *Cluster, n *node) any { return map[string]any{"default": n.chunkCount()} }),
		"statistics": whileOnline(func(_ *Cluster, n *node) any {
			return map[string]any{"total_stored_chunk_count": n.chunkCount()}
		}),
	}
	for kind, flag := range maintenanceFlags {
		attributes[flag] = flagGetter(kind)
	}
	return attributes
}

func constant(value any) getter {
	return func(*Cluster, *cypress.Node) any { return value }
}

func flagGetter(kind maintenanceType) getter {
	return func(c *Cluster, entry *cypress.Node) any { return c.flagged(entry.Key, kind) }
}

func chunkOptionGetter(option string) getter {
	return func(c *Cluster, _ *cypress.Node) any { return c.chunkOption(option) }
}

func ofCell(get func(*Cluster, *tabletCell) any) getter {
	return func(c *Cluster, entry *cypress.Node) any { return get(c, c.cells.get(entry.Key)) }
}

func cellPeers(_ *Cluster, cell *tabletCell) any {
	if cell.health != healthGood {
		return []any{map[string]any{"state": "none"}}
	}
	return []any{map[string]any{"state": "leading", "address": cell.node}}
}

func nodeState(_ *Cluster, n *node) any {
	if n.online {
		return "online"
	}
	return "offline"
}

func usesImaginaryLocations(c *Cluster, n *node) any {
	if !c.masterVersion.before(realLocationsOnlySince) {
		return nil
	}
	return n.imaginaryLocations
}

func resourceLimits(c *Cluster, n *node) any {
	if !n.exec || c.flagged(n.address, disableSchedulerJobs) {
		return map[string]any{"user_slots": 0}
	}
	return map[string]any{"user_slots": userSlots}
}

func (n *node) chunkCount() int {
	if n.hasChunks {
		return chunksPerNode
	}
	return 0
}

func (c *Cluster) registeredCellTags(*cypress.Node) any {
	var tags []int
	for _, cell := range c.masterCells.rows {
		if cell.registered && !cell.primary {
			tags = append(tags, cell.tag)
		}
	}
	return listOf(tags)
}

func (c *Cluster) chunkMapCount(counter *cypress.Node) any {
	// Chunks are spread over the master cells, and to count them the cells must sync, which is a write.
	if err := c.writeError(); err != nil && c.masterCells.count(func(cell *masterCell) bool { return cell.registered }) > 1 {
		return err
	}
	return c.chunkCount(ChunkCounter(counter.Key))
}

func (c *Cluster) liveness(entry *cypress.Node) any {
	switch i := c.instances.get(entry.Key); {
	case i == nil || i.kind != kindHTTPProxy:
		return nil
	case i.beating:
		return map[string]any{"updated_at": formatTime(c.now)}
	default:
		return map[string]any{"updated_at": formatTime(i.lastBeat)}
	}
}

// live gives Cypress the parts of the cluster's state that are not stored in the tree.
type live struct{ *Cluster }

func (live) AttributeNames(n *cypress.Node) []string {
	return slices.Sorted(maps.Keys(computed[n.Type]))
}

func (l live) Attribute(n *cypress.Node, name string) (any, error) {
	get := computed[n.Type][name]
	if get == nil {
		return nil, nil
	}
	value := get(l.Cluster, n)
	if err, failed := value.(error); failed {
		return nil, err
	}
	return value, nil
}

func (l live) Orchid(n *cypress.Node) (any, error) { return l.orchid(n.Key) }
