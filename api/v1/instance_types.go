package v1

import corev1 "k8s.io/api/core/v1"

// PodSpec holds the pod options that both the cluster and each group can set.
type PodSpec struct {
	// Labels for the pods. A group's value for a key replaces the cluster's.
	PodLabels map[string]string `json:"podLabels,omitempty"`

	// Annotations for the pods. A group's value for a key replaces the cluster's.
	PodAnnotations map[string]string `json:"podAnnotations,omitempty"`

	// Labels that a Kubernetes node must have to run the pods. A group's selector replaces the cluster's.
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`

	// Taints that the pods tolerate. A group's list replaces the cluster's.
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`

	// RuntimeClass of the pods.
	RuntimeClassName *string `json:"runtimeClassName,omitempty"`

	// Seconds that a pod has to stop before it is killed.
	TerminationGracePeriodSeconds *int64 `json:"terminationGracePeriodSeconds,omitempty"`

	// Runs the pods in the network of their Kubernetes node.
	HostNetwork *bool `json:"hostNetwork,omitempty"`

	// Makes a pod's host name its fully qualified name. A group's value outranks the cluster's, and true when both
	// are left out.
	SetHostnameAsFQDN *bool `json:"setHostnameAsFqdn,omitempty"`

	// DNS policy of the pods.
	DNSPolicy corev1.DNSPolicy `json:"dnsPolicy,omitempty"`

	// Resolver settings, added to those of dnsPolicy.
	DNSConfig *corev1.PodDNSConfig `json:"dnsConfig,omitempty"`
}

// InstanceSpec holds what all groups of YTsaurus servers have in common.
type InstanceSpec struct {
	PodSpec `json:",inline"`

	// Image of this group. If unset, coreImage.
	Image string `json:"image,omitempty"`

	// Number of pods.
	// +kubebuilder:default=0
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=10000
	InstanceCount int32 `json:"instanceCount,omitempty"`

	// Ready pods that the group needs to count as ready. If unset, all of them.
	// +kubebuilder:validation:Minimum=0
	MinReadyInstanceCount *int32 `json:"minReadyInstanceCount,omitempty"`

	// Command to put in front of the server's command line.
	EntrypointWrapper []string `json:"entrypointWrapper,omitempty"`

	// More environment variables for the server's container.
	Env []corev1.EnvVar `json:"env,omitempty"`

	// ServiceAccount that the pods run as.
	ServiceAccountName string `json:"serviceAccountName,omitempty"`

	// CPU and memory of the server's container. The server's own limits follow the requests, or the limits where
	// there is no request.
	Resources corev1.ResourceRequirements `json:"resources,omitzero"`

	// Rules that place the pods on Kubernetes nodes.
	Affinity *corev1.Affinity `json:"affinity,omitempty"`

	// Not supported: use affinity.podAntiAffinity.
	// +kubebuilder:validation:XValidation:rule=`false`,message=`is not supported; use affinity.podAntiAffinity`,reason=FieldValueForbidden
	EnableAntiAffinity *bool `json:"enableAntiAffinity,omitempty"`

	// Volumes of each pod.
	Volumes []Volume `json:"volumes,omitempty"`

	// Persistent volumes to claim for each pod.
	VolumeClaimTemplates []VolumeClaimTemplate `json:"volumeClaimTemplates,omitempty"`

	// Where volumes and claims appear in the server's container. List a directory before those inside it.
	VolumeMounts []corev1.VolumeMount `json:"volumeMounts,omitempty"`

	// Directories where the server keeps each kind of data. Each must lie inside a volume mount.
	Locations []LocationSpec `json:"locations,omitempty"`

	// Text logs. They replace the default ones.
	Loggers []TextLoggerSpec `json:"loggers,omitempty"`

	// Structured logs, written in addition to the text logs.
	StructuredLoggers []StructuredLoggerSpec `json:"structuredLoggers,omitempty"`

	// Port that serves metrics. If unset, the component's usual port.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	MonitoringPort *int32 `json:"monitoringPort,omitempty"`

	// How the server exports metrics.
	MetricExporter *MetricExporterSpec `json:"metricExporter,omitempty"`

	// Timing of the readiness probe.
	ReadinessProbeParams *ProbeParams `json:"readinessProbeParams,omitempty"`

	// TLS between servers. It replaces the cluster's nativeTransport as a whole.
	NativeTransport *TransportSpec `json:"nativeTransport,omitempty"`
}

// ProbeParams tune a probe. Zero leaves a value at its default.
type ProbeParams struct {
	// Seconds before the first probe.
	InitialDelaySeconds int32 `json:"initialDelaySeconds,omitempty"`

	// Seconds after which a probe fails.
	TimeoutSeconds int32 `json:"timeoutSeconds,omitempty"`

	// Seconds between probes.
	PeriodSeconds int32 `json:"periodSeconds,omitempty"`

	// Successes in a row that make the pod ready.
	SuccessThreshold int32 `json:"successThreshold,omitempty"`

	// Failures in a row that make the pod unready.
	FailureThreshold int32 `json:"failureThreshold,omitempty"`
}

// MetricExporterSpec says how a server exports metrics.
type MetricExporterSpec struct {
	// Value of the host tag on every metric.
	Host *string `json:"host,omitempty"`

	// Tags to add to every metric.
	InstanceTags map[string]string `json:"instanceTags,omitempty"`

	// Milliseconds between samples.
	GridStep int32 `json:"gridStep,omitempty"`

	// Subsets of the metrics, by the name under which each is served.
	Shards map[string]MetricShard `json:"shards,omitempty"`
}

// MetricShard is a subset of a server's metrics.
type MetricShard struct {
	// Prefixes of the metrics in this shard.
	Filter []string `json:"filter,omitempty"`

	// Milliseconds between samples in this shard.
	GridStep int32 `json:"gridStep,omitempty"`
}
