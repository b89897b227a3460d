package v1

import corev1 "k8s.io/api/core/v1"

// HTTPProxiesSpec is a group of HTTP proxies.
type HTTPProxiesSpec struct {
	InstanceSpec `json:",inline"`

	// Role that clients ask for, and the name of the group.
	// +kubebuilder:default=default
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Role string `json:"role,omitempty"`

	// Type of the Service that balances over the group.
	// +kubebuilder:default=NodePort
	ServiceType corev1.ServiceType `json:"serviceType,omitempty"`

	// Port for HTTP.
	// +kubebuilder:default=80
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	HTTPPort *int32 `json:"httpPort,omitempty"`

	// Port for HTTPS.
	// +kubebuilder:default=443
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	HTTPSPort *int32 `json:"httpsPort,omitempty"`

	// Node port for HTTP. If unset, Kubernetes picks one.
	HTTPNodePort *int32 `json:"httpNodePort,omitempty"`

	// Node port for HTTPS. If unset, Kubernetes picks one.
	HTTPSNodePort *int32 `json:"httpsNodePort,omitempty"`

	// Ports for ClickHouse clients, used with clusterFeatures.httpProxyHaveChytAddress.
	CHYTProxy *CHYTProxySpec `json:"chytProxy,omitempty"`

	// HTTPS settings.
	Transport HTTPTransportSpec `json:"transport,omitzero"`
}

// CHYTProxySpec holds an HTTP proxy's ports for ClickHouse clients.
type CHYTProxySpec struct {
	// Port for HTTP.
	// +kubebuilder:default=8123
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	HTTPPort *int32 `json:"httpPort,omitempty"`

	// Port for HTTPS.
	// +kubebuilder:default=8443
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	HTTPSPort *int32 `json:"httpsPort,omitempty"`

	// Node port for HTTP. If unset, Kubernetes picks one.
	HTTPNodePort *int32 `json:"httpNodePort,omitempty"`

	// Node port for HTTPS. If unset, Kubernetes picks one.
	HTTPSNodePort *int32 `json:"httpsNodePort,omitempty"`
}

// HTTPTransportSpec sets up HTTPS.
type HTTPTransportSpec struct {
	// Secret of type kubernetes.io/tls. Setting it turns HTTPS on.
	HTTPSSecret *corev1.LocalObjectReference `json:"httpsSecret,omitempty"`

	// Serves HTTPS only.
	DisableHTTP bool `json:"disableHttp,omitempty"`
}

// RPCProxiesSpec is a group of RPC proxies.
type RPCProxiesSpec struct {
	InstanceSpec `json:",inline"`

	// Role that clients ask for, and the name of the group.
	// +kubebuilder:default=default
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Role string `json:"role,omitempty"`

	// Type of the Service that balances over the group. If unset, there is no such Service.
	ServiceType corev1.ServiceType `json:"serviceType,omitempty"`

	// Node port of that Service. If unset, Kubernetes picks one.
	NodePort *int32 `json:"nodePort,omitempty"`

	// TLS for clients.
	Transport TransportSpec `json:"transport,omitzero"`
}

// TCPProxiesSpec is a group of TCP proxies.
type TCPProxiesSpec struct {
	InstanceSpec `json:",inline"`

	// Role of the proxies, and the name of the group.
	// +kubebuilder:default=default
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Role string `json:"role,omitempty"`

	// Type of the Service that balances over the group. If unset, there is no such Service.
	ServiceType corev1.ServiceType `json:"serviceType,omitempty"`

	// First of the forwarded ports.
	// +required
	// +kubebuilder:default=32000
	// +kubebuilder:validation:Minimum=1
	MinPort int32 `json:"minPort,omitempty"`

	// Number of forwarded ports.
	// +required
	// +kubebuilder:default=20
	// +kubebuilder:validation:Minimum=1
	PortCount int32 `json:"portCount,omitempty"`
}

// KafkaProxiesSpec is a group of Kafka proxies.
type KafkaProxiesSpec struct {
	InstanceSpec `json:",inline"`

	// Role of the proxies, and the name of the group.
	// +kubebuilder:default=default
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Role string `json:"role,omitempty"`

	// Type of the Service that balances over the group. If unset, there is no such Service.
	ServiceType corev1.ServiceType `json:"serviceType,omitempty"`
}

// CypressProxiesSpec is the group of Cypress proxies.
type CypressProxiesSpec struct {
	InstanceSpec `json:",inline"`

	// Keeps the proxies running, but leaves them out of the other servers' configs.
	Disable bool `json:"disable,omitempty"`
}
