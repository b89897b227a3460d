package v1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// SchedulersSpec is the group of schedulers.
type SchedulersSpec struct {
	InstanceSpec `json:",inline"`
}

// ControllerAgentsSpec is the group of controller agents.
type ControllerAgentsSpec struct {
	InstanceSpec `json:",inline"`
}

// QueryTrackersSpec is the group of query trackers.
type QueryTrackersSpec struct {
	InstanceSpec `json:",inline"`
}

// QueueAgentsSpec is the group of queue agents.
type QueueAgentsSpec struct {
	InstanceSpec `json:",inline"`
}

// BundleControllerSpec is the group of bundle controllers.
type BundleControllerSpec struct {
	InstanceSpec `json:",inline"`
}

// TabletBalancersSpec is the group of tablet balancers.
type TabletBalancersSpec struct {
	InstanceSpec `json:",inline"`
}

// YQLAgentsSpec is the group of YQL agents.
type YQLAgentsSpec struct {
	InstanceSpec `json:",inline"`

	// Turns on DQ, which runs small queries on standing workers.
	DQEngine *DQEngineSpec `json:"dqEngine,omitempty"`
}

// DQEngineSpec sets up the standing workers of YQL.
type DQEngineSpec struct {
	// Number of worker jobs in all.
	MaxJobs *int `json:"maxJobs,omitempty"`

	// Number of worker jobs in one operation.
	JobsPerOperation *int `json:"jobsPerOperation,omitempty"`

	// Number of tasks that a worker runs at once.
	WorkerCapacity *int `json:"workerCapacity,omitempty"`

	// Scheduler pool of the workers.
	Pool string `json:"pool,omitempty"`

	// Pool trees of the workers.
	PoolTrees []string `json:"poolTrees,omitempty"`

	// Formula over node tags that picks the workers' exec nodes.
	SchedulingTagFilter string `json:"schedulingTagFilter,omitempty"`

	// CPU of one worker.
	CPULimit *resource.Quantity `json:"cpuLimit,omitempty"`

	// Memory of one worker.
	MemoryLimit *resource.Quantity `json:"memoryLimit,omitempty"`

	// Size of a worker's file cache.
	CacheSize *resource.Quantity `json:"cacheSize,omitempty"`

	// Keeps a worker's files in memory.
	UseTmpfs *bool `json:"useTmpfs,omitempty"`

	// Replicas of the files uploaded for workers. If unset, the number of data nodes, up to 10.
	UploadReplicationFactor *int `json:"uploadReplicationFactor,omitempty"`

	// Default values of DQ settings for every query.
	GatewayDefaultSettings []DQSetting `json:"gatewayDefaultSettings,omitempty"`
}

// DQSetting is the default value of one DQ setting.
type DQSetting struct {
	// Name of the setting.
	// +required
	Name string `json:"name"`

	// Its value.
	// +required
	Value string `json:"value"`
}

// StrawberrySpec is the controller of long-running operations such as CHYT cliques.
type StrawberrySpec struct {
	PodSpec `json:",inline"`

	// Image of the controller. If unset, coreImage.
	Image string `json:"image,omitempty"`

	// CPU and memory of the controller's container.
	Resources corev1.ResourceRequirements `json:"resources,omitzero"`

	// Address of the HTTP proxies as users reach them.
	ExternalProxy string `json:"externalProxy,omitempty"`

	// Kinds of operation to control. If unset, chyt and jupyt.
	ControllerFamilies []string `json:"controllerFamilies,omitempty"`

	// Family that gets the requests which name none. If unset, chyt.
	DefaultRouteFamily string `json:"defaultRouteFamily,omitempty"`

	// Writes logs to stderr instead of files.
	LogToStderr bool `json:"logToStderr,omitempty"`
}

// UISpec is the web interface.
type UISpec struct {
	PodSpec `json:",inline"`

	// Image of the web interface. If unset, uiImage.
	Image string `json:"image,omitempty"`

	// Number of pods.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=10000
	InstanceCount int32 `json:"instanceCount,omitempty"`

	// CPU and memory of the container.
	Resources corev1.ResourceRequirements `json:"resources,omitzero"`

	// Type of the Service.
	// +kubebuilder:default=NodePort
	ServiceType corev1.ServiceType `json:"serviceType,omitempty"`

	// Node port of the Service. If unset, Kubernetes picks one.
	HTTPNodePort *int32 `json:"httpNodePort,omitempty"`

	// Allows login cookies over plain HTTP.
	// +kubebuilder:default=true
	UseInsecureCookies *bool `json:"useInsecureCookies,omitempty"`

	// Reaches the HTTP proxies over HTTPS. The default group then needs transport.httpsSecret.
	// +kubebuilder:default=false
	Secure bool `json:"secure,omitempty"`

	// Address of the HTTP proxies as browsers reach them.
	ExternalProxy string `json:"externalProxy,omitempty"`

	// Lets browsers download straight from the proxies, not through the web interface.
	DirectDownload *bool `json:"directDownload,omitempty"`

	// Address of the Odin monitoring service.
	OdinBaseURL string `json:"odinBaseUrl,omitempty"`

	// More environment variables for the container.
	ExtraEnvVariables []corev1.EnvVar `json:"extraEnvVariables,omitempty"`

	// Label shown next to the cluster's name, such as production.
	// +kubebuilder:default=testing
	Environment string `json:"environment,omitempty"`

	// Color theme of the cluster's pages.
	// +kubebuilder:default=lavander
	Theme string `json:"theme,omitempty"`

	// Text shown on the cluster's card.
	Description string `json:"description,omitempty"`

	// Heading under which the cluster is listed.
	Group string `json:"group,omitempty"`

	// Icons of the cluster.
	URLs *UIURLs `json:"urls,omitempty"`
}

// UIURLs are the addresses of a cluster's icons.
type UIURLs struct {
	// Address of the small icon.
	// +required
	Icon string `json:"icon"`

	// Address of the small icon at double resolution.
	// +required
	Icon2x string `json:"icon2x"`

	// Address of the large icon.
	IconBig string `json:"iconbig,omitempty"`
}
