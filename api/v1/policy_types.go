package v1

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// UpdatePolicy steers the updates that the selectors allow.
type UpdatePolicy struct {
	// Gates not to ask. Each guards against downtime or loss, so skip one only for the update that needs it.
	// +listType=set
	// +kubebuilder:validation:MaxItems=32
	// +optional
	SkipGates []Gate `json:"skipGates,omitempty"`

	// How long an update may wait without progress before it is reported as Stalled. It goes on waiting.
	// 10m when left out.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Pattern=`^([0-9]{1,5}(\.[0-9]+)?(ms|s|m|h)){1,4}$`
	// +optional
	ProgressDeadline *metav1.Duration `json:"progressDeadline,omitempty"`

	// How long an exec node's jobs get to end before its pod stops. Jobs that are lost then run again elsewhere.
	// 5m when left out.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Pattern=`^([0-9]{1,5}(\.[0-9]+)?(ms|s|m|h)){1,4}$`
	// +optional
	JobDrainTimeout *metav1.Duration `json:"jobDrainTimeout,omitempty"`
}

// Gate is a named check that is asked before a disruption.
// +kubebuilder:validation:Enum=MastersNotNewer;WithinOneMajor;NoSkippedMajor;NoMasterDowngrade;NoLowerReign;DurableData;ImageStarts;MasterQuorum;NoLostVitalChunks;NoQuorumMissingChunks;BundlesHealthy;ChunksReplicated;OneDataNodeAtATime;NoSchedulerAlerts;InstanceRegistered
type Gate string

// The gates that can be skipped.
const (
	GateMastersNotNewer       Gate = "MastersNotNewer"
	GateWithinOneMajor        Gate = "WithinOneMajor"
	GateNoSkippedMajor        Gate = "NoSkippedMajor"
	GateNoMasterDowngrade     Gate = "NoMasterDowngrade"
	GateNoLowerReign          Gate = "NoLowerReign"
	GateDurableData           Gate = "DurableData"
	GateImageStarts           Gate = "ImageStarts"
	GateMasterQuorum          Gate = "MasterQuorum"
	GateNoLostVitalChunks     Gate = "NoLostVitalChunks"
	GateNoQuorumMissingChunks Gate = "NoQuorumMissingChunks"
	GateBundlesHealthy        Gate = "BundlesHealthy"
	GateChunksReplicated      Gate = "ChunksReplicated"
	GateOneDataNodeAtATime    Gate = "OneDataNodeAtATime"
	GateNoSchedulerAlerts     Gate = "NoSchedulerAlerts"
	GateInstanceRegistered    Gate = "InstanceRegistered"
)

// Skips reports whether the gate is not to be asked.
func (p *UpdatePolicy) Skips(gate Gate) bool { return slices.Contains(p.SkipGates, gate) }

// Deadline is ProgressDeadline or its default.
func (p *UpdatePolicy) Deadline() time.Duration {
	return durationOr(p.ProgressDeadline, 10*time.Minute)
}

// JobDrain is JobDrainTimeout or its default.
func (p *UpdatePolicy) JobDrain() time.Duration { return durationOr(p.JobDrainTimeout, 5*time.Minute) }

func durationOr(set *metav1.Duration, otherwise time.Duration) time.Duration {
	if set == nil {
		return otherwise
	}
	return set.Duration
}
