// Package ytadmin holds the few things that the operator asks of YTsaurus.
package ytadmin

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	"github.com/sauropod-operator/sauropod/internal/component"
	"github.com/sauropod-operator/sauropod/internal/revision"
)

type Options struct {
	URL, Token string
	Roots      []byte
	Proxy      func(*http.Request) (*url.URL, error)
	Transport  http.RoundTripper
	Timeout    time.Duration
}

type Client struct{}

// Errors to test for with errors.Is.
var (
	ErrUnreachable  = errors.New("no HTTP proxy serves")
	ErrUnauthorized = errors.New("the token is not accepted")
	ErrReadOnly     = errors.New("the masters are read-only")
	ErrNotFound     = errors.New("no such path")
	ErrBadPatch     = errors.New("the patch cannot apply")
)

type Cell struct {
	Tag     int
	ID      string
	Primary bool
	Peers   []Peer
}

// NoSnapshot is the LastSnapshotID of a peer that reports none.
const NoSnapshot int64 = -1

type Peer struct {
	Address                                      string
	Reachable, Active, Leader, Voting            bool
	ReadOnly, EnteringReadOnly, BuildingSnapshot bool
	LastSnapshotID                               int64
	LastSnapshotReadOnly                         bool
}

func (c Cell) Leader() (Peer, bool)             { return Peer{}, false }
func (c Cell) Peer(address string) (Peer, bool) { return Peer{}, false }

// Quorum is the number of voting peers that make a majority.
func (c Cell) Quorum() int { return 0 }

// ActiveCount is the number of active voting peers.
func (c Cell) ActiveCount() int { return 0 }
func (c Cell) HasQuorum() bool  { return false }

// HasSnapshot reports whether the peer is read-only and has finished that read-only snapshot.
func (p Peer) HasSnapshot(id int64) bool { return false }

type ChunkHealth struct {
	LostVital, QuorumMissing, DataMissing, ParityMissing, UnsafelyPlaced, Underreplicated int64
}

type VitalChunkHealth struct{ LostVital, QuorumMissing int64 }

type Health string

const (
	HealthGood         Health = "good"
	HealthInitializing Health = "initializing"
	HealthDegraded     Health = "degraded"
	HealthFailed       Health = "failed"
)

type Bundle struct {
	Name          string
	Health        Health
	CellCount     int
	NodeTagFilter string
	// Managed is true if the bundle controller manages the bundle.
	Managed bool
}

type LifeStage string

const LifeStageRunning LifeStage = "running"

type TabletCell struct {
	ID, Bundle string
	LifeStage  LifeStage
	Health     Health
}

type NodeState string

const (
	NodeOnline  NodeState = "online"
	NodeOffline NodeState = "offline"
)

type MaintenanceType string

const (
	Ban                  MaintenanceType = "ban"
	Decommission         MaintenanceType = "decommission"
	DisableSchedulerJobs MaintenanceType = "disable_scheduler_jobs"
	DisableWriteSessions MaintenanceType = "disable_write_sessions"
	DisableTabletCells   MaintenanceType = "disable_tablet_cells"
	PendingRestart       MaintenanceType = "pending_restart"
)

type Maintenance struct {
	ID            string
	Type          MaintenanceType
	User, Comment string
	Time          time.Time
}

type TabletSlot struct{ State, CellID, Bundle string }

type Node struct {
	State        NodeState
	Flavors      []string
	Version      string
	RegisterTime time.Time
	Rack         string
	Tags         []string
	// Flags has the types of maintenance that are in force.
	Flags       map[MaintenanceType]bool
	Maintenance []Maintenance
	// TabletSlots is nil where it is absent.
	TabletSlots             []TabletSlot
	UsedUserSlots           *int
	ChunkReplicas           *int64
	ImaginaryChunkLocations bool
	CMSMaintenance          []string
}

type Instance struct {
	Registered, Serving bool
	Version             string
	Started             time.Time
	Active              bool
}

var errLater = errors.ErrUnsupported

type ctx = context.Context

func New(Options) (*Client, error)                                     { return nil, errLater }
func MatchesTagFilter(filter string, tags []string) (bool, error)      { return false, errLater }
func (c *Client) Close()                                               {}
func (c *Client) Masters(ctx) ([]Cell, error)                          { return nil, errLater }
func (c *Client) Reign(_ ctx, cell Cell, address string) (int, error)  { return 0, errLater }
func (c *Client) SwitchLeader(_ ctx, cell Cell, address string) error  { return errLater }
func (c *Client) SafeMode(ctx) (bool, error)                           { return false, errLater }
func (c *Client) SetSafeMode(_ ctx, on bool) error                     { return errLater }
func (c *Client) BuildReadOnlySnapshots(ctx) (map[string]int64, error) { return nil, errLater }
func (c *Client) ExitReadOnly(ctx) error                               { return errLater }
func (c *Client) Chunks(ctx) (ChunkHealth, error)                      { return ChunkHealth{}, errLater }
func (c *Client) VitalChunks(ctx) (VitalChunkHealth, error)            { return VitalChunkHealth{}, errLater }
func (c *Client) Bundles(ctx) ([]Bundle, error)                        { return nil, errLater }
func (c *Client) Cells(ctx) ([]TabletCell, error)                      { return nil, errLater }
func (c *Client) CreateCell(_ ctx, bundle string) error                { return errLater }
func (c *Client) RemoveCell(_ ctx, id string) error                    { return errLater }
func (c *Client) BundleControllerDisabled(ctx) (*bool, error)          { return nil, errLater }
func (c *Client) SetBundleControllerDisabled(ctx, *bool) error         { return errLater }
func (c *Client) Nodes(ctx) (map[string]Node, error)                   { return nil, errLater }
func (c *Client) AddMaintenance(_ ctx, address string, kind MaintenanceType, comment string) error {
	return errLater
}
func (c *Client) RemoveMaintenance(_ ctx, address string, ids ...string) error { return errLater }
func (c *Client) SetCMSMaintenance(_ ctx, address, key string, on bool) error  { return errLater }
func (c *Client) RemoveNode(_ ctx, address string) error                       { return errLater }
func (c *Client) RealChunkLocations(ctx) (*bool, error)                        { return nil, errLater }
func (c *Client) SetRealChunkLocations(_ ctx, on bool) error                   { return errLater }
func (c *Client) Instance(_ ctx, kind component.Kind, address string) (Instance, error) {
	return Instance{}, errLater
}
func (c *Client) RemoveInstance(_ ctx, kind component.Kind, address string) error { return errLater }
func (c *Client) SchedulerAlerts(ctx) ([]string, error)                           { return nil, errLater }
func (c *Client) EnsureUser(_ ctx, user revision.User, token string) error        { return errLater }
func (c *Client) EnsureMedia(_ ctx, names []string) error                         { return errLater }
func (c *Client) EnsureBundles(_ ctx, spec *ytv1.BootstrapSpec, dataNodes int32) error {
	return errLater
}
func (c *Client) EnsureQueryTracker(_ ctx, cluster string, addresses []string) error { return errLater }
func (c *Client) EnsureQueueAgent(_ ctx, cluster string, addresses []string) error   { return errLater }
func (c *Client) EnsureYQLAgent(_ ctx, cluster string, addresses []string, dq bool) error {
	return errLater
}
func (c *Client) EnsureStrawberry(_ ctx, url string) error                  { return errLater }
func (c *Client) EnsureLogQueues(_ ctx, logs []revision.DeliveredLog) error { return errLater }
