package validate

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	"github.com/sauropod-operator/sauropod/internal/component"
)

// instance checks what all groups of servers have in common.
func (c *checker) instance(g component.Group) {
	in := g.Instance
	c.image(g.Path.Child("image"), in.Image)
	c.pod(g.Path, &in.PodSpec, &c.spec.PodSpec)
	c.resources(g.Path.Child("resources"), &in.Resources)
	c.env(g.Path.Child("env"), in.Env, "K8S_POD_NAME", "K8S_POD_NAMESPACE", "K8S_NODE_NAME")
	if in.ServiceAccountName != "" {
		c.objectName(g.Path.Child("serviceAccountName"), in.ServiceAccountName)
	}
	if in.EnableAntiAffinity != nil {
		c.add(field.Forbidden(g.Path.Child("enableAntiAffinity"), "is not supported; use affinity.podAntiAffinity"))
	}
	notNegative(c, g.Path.Child("minReadyInstanceCount"), in.MinReadyInstanceCount)
	if port, at := in.MonitoringPort, g.Path.Child("monitoringPort"); port != nil && c.port(at, int(*port)) && *port == g.Kind.Info().RPCPort {
		c.invalid(at, *port, "is the server's RPC port")
	}
	if probe, at := in.ReadinessProbeParams, g.Path.Child("readinessProbeParams"); probe != nil {
		notNegative(c, at.Child("initialDelaySeconds"), &probe.InitialDelaySeconds)
		notNegative(c, at.Child("timeoutSeconds"), &probe.TimeoutSeconds)
		notNegative(c, at.Child("periodSeconds"), &probe.PeriodSeconds)
		notNegative(c, at.Child("successThreshold"), &probe.SuccessThreshold)
		notNegative(c, at.Child("failureThreshold"), &probe.FailureThreshold)
	}
	c.nativeTransport(g.Path.Child("nativeTransport"), in.NativeTransport)
	c.storage(g)
	c.logs(g)
}

// pod checks pod options. Those that it leaves unset come from inherited.
func (c *checker) pod(at *field.Path, pod, inherited *ytv1.PodSpec) {
	c.addSorted(metavalidation.ValidateLabels(pod.PodLabels, at.Child("podLabels")))
	c.addSorted(metavalidation.ValidateLabels(pod.NodeSelector, at.Child("nodeSelector")))
	c.addSorted(apivalidation.ValidateAnnotations(pod.PodAnnotations, at.Child("podAnnotations")))
	if _, ok := pod.PodLabels[component.SelectorLabel]; ok {
		c.add(field.Forbidden(at.Child("podLabels").Key(component.SelectorLabel), "is the label that workloads find their pods by"))
	}
	if pod.RuntimeClassName != nil {
		c.objectName(at.Child("runtimeClassName"), *pod.RuntimeClassName)
	}
	notNegative(c, at.Child("terminationGracePeriodSeconds"), pod.TerminationGracePeriodSeconds)
	if pod.DNSPolicy != "" {
		oneOf(c, at.Child("dnsPolicy"), pod.DNSPolicy,
			corev1.DNSClusterFirst, corev1.DNSClusterFirstWithHostNet, corev1.DNSDefault, corev1.DNSNone)
	}
	if config := cmp.Or(pod.DNSConfig, inherited.DNSConfig); pod.DNSPolicy == corev1.DNSNone && (config == nil || len(config.Nameservers) == 0) {
		c.required(at.Child("dnsConfig", "nameservers"), "dnsPolicy is None")
	}
}

// addSorted adds errors that were found in a map's random order. Status must not change from pass to pass.
func (c *checker) addSorted(errs field.ErrorList) {
	slices.SortFunc(errs, func(a, b *field.Error) int { return cmp.Compare(a.Error(), b.Error()) })
	c.add(errs...)
}

func (c *checker) onHostNetwork(g component.Group) bool {
	return ptr.Deref(cmp.Or(g.Instance.HostNetwork, c.spec.HostNetwork), false)
}

func (c *checker) resources(at *field.Path, resources *corev1.ResourceRequirements) {
	if resources == nil {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(resources.Limits)) {
		c.size(at.Child("limits").Key(string(name)), new(resources.Limits[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(resources.Requests)) {
		request, requestPath := resources.Requests[name], at.Child("requests").Key(string(name))
		c.size(requestPath, &request)
		if limit, ok := resources.Limits[name]; ok && request.Cmp(limit) > 0 {
			c.invalid(requestPath, request.String(), "must not exceed the limit of %s", limit.String())
		}
	}
}

// env never shows a variable's value, which may be a secret.
func (c *checker) env(at *field.Path, variables []corev1.EnvVar, reserved ...string) {
	names := map[string]*field.Path{}
	for i, variable := range variables {
		namePath := at.Index(i).Child("name")
		if slices.Contains(reserved, variable.Name) {
			c.invalid(namePath, variable.Name, "is set by the operator")
		} else if c.meets(namePath, variable.Name, validation.IsRelaxedEnvVarName(variable.Name)) {
			unique(c, names, variable.Name, namePath, variable.Name)
		}
		if variable.Value != "" && variable.ValueFrom != nil {
			c.add(field.Forbidden(at.Index(i), "set either value or valueFrom, not both"))
		}
	}
}

// containerNames returns the names of the containers that the operator gives a group, each with the field that
// asks for it.
func (c *checker) containerNames(g component.Group) map[string]*field.Path {
	names := map[string]*field.Path{"ytserver": g.Path, "prepare-locations": g.Path, "postprocess-config": g.Path}
	if c.deliversLogs(g) {
		names["timbertruck"] = g.Path.Child("structuredLoggers")
	}
	return names
}

// containers checks containers that are written as YAML text. All containers of a pod share one set of names.
func (c *checker) containers(list *field.Path, texts []string, names map[string]*field.Path) {
	for i, text := range texts {
		at := list.Index(i)
		var container corev1.Container
		if err := yaml.UnmarshalStrict([]byte(text), &container); err != nil {
			c.invalid(at, field.OmitValueType{}, "must be a Kubernetes Container as YAML: %q", err.Error())
			continue
		}
		if c.label(at.Child("name"), container.Name) {
			unique(c, names, container.Name, at.Child("name"), container.Name)
		}
		if container.Image == "" {
			c.required(at.Child("image"), "")
		}
		c.image(at.Child("image"), container.Image)
		c.resources(at.Child("resources"), &container.Resources)
		c.env(at.Child("env"), container.Env)
	}
}
