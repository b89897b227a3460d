package v1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// LocationType is the kind of data that a location holds.
//
// +kubebuilder:validation:Enum=ChunkStore;ChunkCache;Slots;ImageCache;MasterChangelogs;MasterSnapshots;Logs;JobProxyLogs;InitJobLogs
type LocationType string

// The kinds of location.
const (
	LocationChunkStore       LocationType = "ChunkStore"
	LocationChunkCache       LocationType = "ChunkCache"
	LocationSlots            LocationType = "Slots"
	LocationImageCache       LocationType = "ImageCache"
	LocationMasterChangelogs LocationType = "MasterChangelogs"
	LocationMasterSnapshots  LocationType = "MasterSnapshots"
	LocationLogs             LocationType = "Logs"
	LocationJobProxyLogs     LocationType = "JobProxyLogs"
	LocationInitJobLogs      LocationType = "InitJobLogs"
)

// LocationSpec is a directory where a server keeps one kind of data.
type LocationSpec struct {
	// What the directory holds. Masters need MasterChangelogs and MasterSnapshots, data nodes ChunkStore, and exec
	// nodes ChunkCache and Slots.
	LocationType LocationType `json:"locationType,omitempty"`

	// Absolute path inside a volume mount, with no slash at the end.
	// +kubebuilder:validation:MinLength=1
	Path string `json:"path,omitempty"`

	// Storage medium that the location belongs to.
	// +kubebuilder:default=default
	Medium string `json:"medium,omitempty"`

	// Space that the location may use. If unset, the size of its volume.
	Quota *resource.Quantity `json:"quota,omitempty"`

	// Free space below which the location counts as full.
	LowWatermark *resource.Quantity `json:"lowWatermark,omitempty"`

	// How long removed chunks stay in the trash.
	// +kubebuilder:validation:Minimum=60000
	MaxTrashMilliseconds *int64 `json:"maxTrashMilliseconds,omitempty"`
}

// Volume is a pod volume. Set one source.
type Volume struct {
	// Name that volumeMounts refer to.
	// +required
	Name string `json:"name"`

	// A path on the Kubernetes node.
	HostPath *corev1.HostPathVolumeSource `json:"hostPath,omitempty"`

	// A directory that is lost with its pod.
	EmptyDir *corev1.EmptyDirVolumeSource `json:"emptyDir,omitempty"`

	// Files from a Secret.
	Secret *corev1.SecretVolumeSource `json:"secret,omitempty"`

	// Files from a ConfigMap.
	ConfigMap *corev1.ConfigMapVolumeSource `json:"configMap,omitempty"`

	// Files with facts about the pod.
	DownwardAPI *corev1.DownwardAPIVolumeSource `json:"downwardAPI,omitempty"`

	// An existing claim, shared by all pods of the group.
	PersistentVolumeClaim *corev1.PersistentVolumeClaimVolumeSource `json:"persistentVolumeClaim,omitempty"`

	// A claim that is made and deleted with its pod.
	Ephemeral *corev1.EphemeralVolumeSource `json:"ephemeral,omitempty"`

	// An inline volume of a CSI driver.
	CSI *corev1.CSIVolumeSource `json:"csi,omitempty"`

	// An NFS export.
	NFS *corev1.NFSVolumeSource `json:"nfs,omitempty"`

	// An iSCSI disk.
	ISCSI *corev1.ISCSIVolumeSource `json:"iscsi,omitempty"`

	// A Fibre Channel disk.
	FC *corev1.FCVolumeSource `json:"fc,omitempty"`

	// The files of an OCI image.
	Image *corev1.ImageVolumeSource `json:"image,omitempty"`
}

// VolumeClaimTemplate describes the claim that each pod of a group gets.
type VolumeClaimTemplate struct {
	metav1.TypeMeta `json:",inline"`

	// Name, labels and annotations of the claim.
	Metadata ClaimMetadata `json:"metadata,omitzero"`

	// The storage to claim.
	Spec corev1.PersistentVolumeClaimSpec `json:"spec,omitzero"`
}

// ClaimMetadata is the part of a claim's metadata that a template can set.
type ClaimMetadata struct {
	// Name that volumeMounts refer to.
	Name string `json:"name,omitempty"`

	// Labels of the claim.
	Labels map[string]string `json:"labels,omitempty"`

	// Annotations of the claim.
	Annotations map[string]string `json:"annotations,omitempty"`
}
