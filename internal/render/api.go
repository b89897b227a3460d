// Package render turns a spec into one sealed revision for each group, and revisions into Jobs.
// It is pure: no I/O, no clock and no randomness.
package render

import (
	"errors"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	"github.com/sauropod-operator/sauropod/internal/component"
	"github.com/sauropod-operator/sauropod/internal/revision"
)

// Labels, annotations and keys that others look for.
const (
	// ClusterLabel is on every object and pod, with the cluster's name.
	ClusterLabel = "ytsaurus.tech/cluster-name"
	// ManagedByLabel is on every object and pod, with the value ManagedBy.
	ManagedByLabel = "app.kubernetes.io/managed-by"
	ManagedBy      = "sauropod"
	// JobPurposeAnnotation holds a Job's Purpose.
	JobPurposeAnnotation = "sauropod.dev/job-purpose"
	// TokenKey is where a robot's Secret has its token.
	TokenKey = "YT_TOKEN"
)

var errUnfinished = errors.New("render: not written yet")

// Reference is a Secret or ConfigMap of the user's whose contents the cluster depends on.
type Reference struct {
	Kind, Name string
	// Path is the first field that names the object.
	Path *field.Path
}

// Key is the reference's key in Inputs.Digests, such as Secret/name.
func (r Reference) Key() string { return r.Kind + "/" + r.Name }

// References lists each object once. The overrides are not among them.
func References(spec *ytv1.YtsaurusSpec) []Reference { return nil }

// Result is a rendered cluster.
type Result struct {
	Revisions map[component.ID]*revision.Revision
	// Warnings name the override keys that match no file.
	Warnings []string
	// CypressPatch is the user's patch for the whole cluster, as YSON.
	CypressPatch string
}

// Render does not edit its inputs. Its errors name the field or the override key at fault.
func Render(in *Inputs) (*Result, error) { return nil, errUnfinished }

// OperatorUser is the superuser that the operator itself acts as.
func OperatorUser(cluster component.Cluster) revision.User { return revision.User{} }

// Job is a Job and the ConfigMap with its script, both of one name.
type Job struct {
	// Purpose is the same for every run, and begins the name.
	Purpose   string
	Job       *batchv1.Job
	ConfigMap *corev1.ConfigMap
}

// InitCellsJob gives a new cluster's cells their roles and freezes them. The masters must then restart.
// It takes the revisions of all master cells, in any order.
func InitCellsJob(masters []*revision.Revision, run string) Job { return Job{} }

// InitClusterJob thaws and sets up a new cluster, and makes OperatorUser, whose Secret must exist.
// It takes the revisions of all master cells, in any order.
func InitClusterJob(masters []*revision.Revision, run string) Job { return Job{} }

// AdminJob makes the superuser that a Secret describes. It takes the revisions of all master cells.
func AdminJob(masters []*revision.Revision, secretName, run string) Job { return Job{} }

// MastersCommand is something to ask of the masters when no HTTP proxy is alive.
type MastersCommand string

// The commands. Each is safe to repeat.
const (
	Freeze          MastersCommand = "freeze"
	Thaw            MastersCommand = "thaw"
	EnableSafeMode  MastersCommand = "enable-safe-mode"
	DisableSafeMode MastersCommand = "disable-safe-mode"
)

// MastersJob runs a command through the native driver. It takes the revisions of all master cells.
func MastersJob(masters []*revision.Revision, command MastersCommand, run string) Job { return Job{} }

// MigrationJob brings the tables of a scheduler, query tracker or queue agent up to its image. The proxy is
// API.JobProxy, and the Secret of the revision's user must exist.
func MigrationJob(rev *revision.Revision, proxy, run string) Job { return Job{} }

// StrawberryJob prepares the cluster for the strawberry controller. The Secret of the revision's user must exist.
func StrawberryJob(rev *revision.Revision, run string) Job { return Job{} }

// ProbeJob shows that each image of a group starts. For masters, the termination message of its pod's first
// container is for ParseReign.
func ProbeJob(rev *revision.Revision, run string) Job { return Job{} }

// ParseReign finds the reign in the output of ytserver-master --compatibility-info.
func ParseReign(message string) (int, bool) { return 0, false }

// Sized is a revision with its number of instances.
type Sized struct {
	Revision *revision.Revision
	Replicas int32
}

// ImageHeaters returns the DaemonSets that pull the revisions' images onto the nodes where they will run.
func ImageHeaters(cluster component.Cluster, revisions []*revision.Revision) []*appsv1.DaemonSet {
	return nil
}
