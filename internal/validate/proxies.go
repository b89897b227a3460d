package validate

import (
	"math"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	"github.com/sauropod-operator/sauropod/internal/component"
)

func (c *checker) httpProxies(g component.Group, proxies *ytv1.HTTPProxiesSpec) {
	c.serviceType(g.Path, proxies.ServiceType)
	c.httpTransport(g, &proxies.Transport)
	if g.Name == component.DefaultName && g.Count == 0 {
		c.warn(g.Path.Child("instanceCount"), "is 0, so the operator cannot reach the cluster")
	}

	info := g.Kind.Info()
	ports := map[int32]*field.Path{
		info.RPCPort: g.Path,
		ptr.Deref(g.Instance.MonitoringPort, info.MonitoringPort): g.Path.Child("monitoringPort"),
	}
	listen := func(at *field.Path, port *int32) {
		if port != nil && c.port(at, int(*port)) {
			unique(c, ports, *port, at, *port)
		}
	}
	listen(g.Path.Child("httpPort"), proxies.HTTPPort)
	listen(g.Path.Child("httpsPort"), proxies.HTTPSPort)
	c.nodePort(g.Path.Child("httpNodePort"), proxies.HTTPNodePort, proxies.ServiceType)
	c.nodePort(g.Path.Child("httpsNodePort"), proxies.HTTPSNodePort, proxies.ServiceType)
	if chyt, at := proxies.CHYTProxy, g.Path.Child("chytProxy"); chyt != nil {
		listen(at.Child("httpPort"), chyt.HTTPPort)
		listen(at.Child("httpsPort"), chyt.HTTPSPort)
		c.nodePort(at.Child("httpNodePort"), chyt.HTTPNodePort, proxies.ServiceType)
		c.nodePort(at.Child("httpsNodePort"), chyt.HTTPSNodePort, proxies.ServiceType)
	}
}

func (c *checker) rpcProxies(g component.Group, proxies *ytv1.RPCProxiesSpec) {
	c.serviceType(g.Path, proxies.ServiceType)
	c.nodePort(g.Path.Child("nodePort"), proxies.NodePort, proxies.ServiceType)
	if proxies.NodePort != nil && proxies.ServiceType == "" {
		c.required(g.Path.Child("serviceType"), "NodePort or LoadBalancer, since nodePort is set")
	}
	at := g.Path.Child("transport")
	c.transport(at, &proxies.Transport)
	if proxies.Transport.TLSRequired && proxies.Transport.TLSSecret == nil {
		c.required(at.Child("tlsSecret"), "tlsRequired is set")
	}
}

func (c *checker) tcpProxies(g component.Group, proxies *ytv1.TCPProxiesSpec) {
	c.serviceType(g.Path, proxies.ServiceType)
	at := g.Path.Child("minPort")
	if !c.port(at, int(proxies.MinPort)) {
		return
	}
	if most := min(MaxForwardedPorts, math.MaxUint16+1-proxies.MinPort); proxies.PortCount < 1 || proxies.PortCount > most {
		c.invalid(g.Path.Child("portCount"), proxies.PortCount, "must be from 1 to %d", most)
		return
	}
	if proxies.ServiceType != corev1.ServiceTypeNodePort {
		return
	}
	// Each forwarded port is also its own node port.
	for port := proxies.MinPort; port < proxies.MinPort+proxies.PortCount; port++ {
		if !unique(c, c.nodePorts, port, at, port) {
			return
		}
	}
}

func (c *checker) serviceType(group *field.Path, serviceType corev1.ServiceType) {
	if serviceType != "" {
		oneOf(c, group.Child("serviceType"), serviceType,
			corev1.ServiceTypeClusterIP, corev1.ServiceTypeNodePort, corev1.ServiceTypeLoadBalancer)
	}
}

// nodePort leaves the allowed range to the API server, since each Kubernetes cluster sets its own.
func (c *checker) nodePort(at *field.Path, port *int32, serviceType corev1.ServiceType) {
	switch {
	case ptr.Deref(port, 0) == 0:
	case serviceType == corev1.ServiceTypeClusterIP:
		c.add(field.Forbidden(at, "needs serviceType NodePort or LoadBalancer"))
	case c.port(at, int(*port)):
		unique(c, c.nodePorts, *port, at, *port)
	}
}
