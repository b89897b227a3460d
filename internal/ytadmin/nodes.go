package ytadmin

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"go.ytsaurus.tech/yt/go/guid"
	"go.ytsaurus.tech/yt/go/ypath"
	"go.ytsaurus.tech/yt/go/yson"
	"go.ytsaurus.tech/yt/go/yt"
)

const (
	clusterNodes ypath.Path = "//sys/cluster_nodes"
	cmsRequests  string     = "cms_maintenance_requests"
)

// NodeState is what the masters think of a node. A killed node stays online until its lease expires.
type NodeState string

// The states in which a node can stay.
const (
	NodeOnline  NodeState = "online"
	NodeOffline NodeState = "offline"
)

// MaintenanceType is a kind of maintenance request.
type MaintenanceType string

// The kinds of maintenance.
const (
	Ban                  MaintenanceType = "ban"
	Decommission         MaintenanceType = "decommission"
	DisableSchedulerJobs MaintenanceType = "disable_scheduler_jobs"
	DisableWriteSessions MaintenanceType = "disable_write_sessions"
	DisableTabletCells   MaintenanceType = "disable_tablet_cells"
	PendingRestart       MaintenanceType = "pending_restart"
)

// Maintenance is one request.
type Maintenance struct {
	ID            string
	Type          MaintenanceType
	User, Comment string
	Time          time.Time
}

// TabletSlot is a place for a tablet cell. A free one has no CellID.
type TabletSlot struct {
	State  string `yson:"state"`
	CellID string `yson:"cell_id"`
	Bundle string `yson:"tablet_cell_bundle"`
}

// Node is a data, exec or tablet node.
type Node struct {
	State   NodeState
	Flavors []string
	Version string
	Rack    string
	Tags    []string
	// Flags is true for each kind of maintenance that is in force.
	Flags map[MaintenanceType]bool
	// Maintenance is sorted by id.
	Maintenance []Maintenance
	// CMSMaintenance has the sorted keys of the requests to the bundle controller.
	CMSMaintenance          []string
	ImaginaryChunkLocations bool

	// The rest is zero or nil where it is not known, as for a node that is offline.

	RegisterTime  time.Time
	TabletSlots   []TabletSlot
	UsedUserSlots *int
	// ChunkReplicas is the sum over all media.
	ChunkReplicas *int64
}

type nodeEntry struct {
	Address      string    `yson:",value"`
	State        NodeState `yson:"state,attr"`
	Flavors      []string  `yson:"flavors,attr"`
	Version      string    `yson:"version,attr"`
	RegisterTime yson.Time `yson:"register_time,attr"`
	Rack         string    `yson:"rack,attr"`
	Tags         []string  `yson:"tags,attr"`

	Banned               bool `yson:"banned,attr"`
	Decommissioned       bool `yson:"decommissioned,attr"`
	DisableSchedulerJobs bool `yson:"disable_scheduler_jobs,attr"`
	DisableWriteSessions bool `yson:"disable_write_sessions,attr"`
	DisableTabletCells   bool `yson:"disable_tablet_cells,attr"`
	PendingRestart       bool `yson:"pending_restart,attr"`
	Requests             map[string]struct {
		Type      MaintenanceType `yson:"type"`
		User      string          `yson:"user"`
		Comment   string          `yson:"comment"`
		Timestamp yson.Time       `yson:"timestamp"`
	} `yson:"maintenance_requests,attr"`
	CMSRequests map[string]yson.RawValue `yson:"cms_maintenance_requests,attr"`

	TabletSlots []TabletSlot `yson:"tablet_slots,attr"`
	Usage       struct {
		UserSlots *int `yson:"user_slots"`
	} `yson:"resource_usage,attr"`
	Replicas  *map[string]int64 `yson:"chunk_replica_count,attr"`
	Imaginary bool              `yson:"use_imaginary_chunk_locations,attr"`
}

var nodeAttributes = []string{
	"state", "flavors", "version", "register_time", "rack", "tags",
	"banned", "decommissioned", "disable_scheduler_jobs", "disable_write_sessions", "disable_tablet_cells", "pending_restart",
	"maintenance_requests", cmsRequests, "tablet_slots", "resource_usage", "chunk_replica_count", "use_imaginary_chunk_locations",
}

// Nodes returns every node that the masters know, by address.
func (c *Client) Nodes(ctx context.Context) (map[string]Node, error) {
	var entries []nodeEntry
	if err := c.list(ctx, clusterNodes, &entries, nodeAttributes...); err != nil {
		return nil, err
	}
	nodes := make(map[string]Node, len(entries))
	for i := range entries {
		nodes[entries[i].Address] = entries[i].node()
	}
	return nodes, nil
}

func (e *nodeEntry) node() Node {
	node := Node{
		State: e.State, Flavors: e.Flavors, Version: e.Version, Rack: e.Rack, Tags: e.Tags,
		Flags: map[MaintenanceType]bool{
			Ban: e.Banned, Decommission: e.Decommissioned, PendingRestart: e.PendingRestart,
			DisableSchedulerJobs: e.DisableSchedulerJobs, DisableWriteSessions: e.DisableWriteSessions,
			DisableTabletCells: e.DisableTabletCells,
		},
		CMSMaintenance:          slices.Sorted(maps.Keys(e.CMSRequests)),
		ImaginaryChunkLocations: e.Imaginary,
		RegisterTime:            time.Time(e.RegisterTime),
		TabletSlots:             e.TabletSlots,
		UsedUserSlots:           e.Usage.UserSlots,
	}
	maps.DeleteFunc(node.Flags, func(_ MaintenanceType, on bool) bool { return !on })
	for id, request := range e.Requests {
		node.Maintenance = append(node.Maintenance, Maintenance{id, request.Type, request.User, request.Comment, time.Time(request.Timestamp)})
	}
	slices.SortFunc(node.Maintenance, func(a, b Maintenance) int { return cmp.Compare(a.ID, b.ID) })
	if e.Replicas != nil {
		node.ChunkReplicas = new(int64)
		for _, count := range *e.Replicas {
			*node.ChunkReplicas += count
		}
	}
	return node
}

// AddMaintenance adds a request to a node. Each call adds another, perhaps even one that fails, so look for an
// earlier one first.
func (c *Client) AddMaintenance(ctx context.Context, address string, kind MaintenanceType, comment string) error {
	return c.request(ctx, fmt.Sprintf("request %s of %s", kind, address), func(ctx context.Context) error {
		_, err := c.sdk.AddMaintenance(ctx, yt.MaintenanceComponentClusterNode, address, yt.MaintenanceType(kind), comment, nil)
		return err
	})
}

// RemoveMaintenance removes just these requests from a node, and is safe to repeat.
func (c *Client) RemoveMaintenance(ctx context.Context, address string, ids ...string) error {
	if len(ids) == 0 {
		return nil
	}
	options := &yt.RemoveMaintenanceOptions{}
	for _, text := range ids {
		id, err := guid.ParseString(text)
		if err != nil {
			return fmt.Errorf("%q is not the id of a maintenance request", text)
		}
		options.IDs = append(options.IDs, yt.MaintenanceID(id))
	}
	return c.request(ctx, "end the maintenance of "+address, func(ctx context.Context) error {
		_, err := c.sdk.RemoveMaintenance(ctx, yt.MaintenanceComponentClusterNode, address, options)
		return err
	})
}

// SetCMSMaintenance adds or removes one request to the bundle controller to free a node, and leaves the others.
func (c *Client) SetCMSMaintenance(ctx context.Context, address, key string, on bool) error {
	requests := child(clusterNodes, address).Attr(cmsRequests)
	if on {
		return c.setKey(ctx, requests, key, attributes{})
	}
	return c.remove(ctx, child(requests, key), nil)
}

// RemoveNode makes the masters forget a node. It fails unless the node is offline or already forgotten.
func (c *Client) RemoveNode(ctx context.Context, address string) error {
	return c.remove(ctx, child(clusterNodes, address), nil)
}
