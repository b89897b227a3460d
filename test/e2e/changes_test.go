package e2e

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	"github.com/sauropod-operator/sauropod/internal/sandbox/pki"
	h "github.com/sauropod-operator/sauropod/test/harness"
)

// fieldChange is YAML to lay over a group's spec, and a text that its pods then have.
type fieldChange struct{ yaml, inPod string }

func TestAChangedFieldUpdatesItsGroupAndNoOther(t *testing.T) {
	for _, tc := range []struct {
		workload string
		group    func(*spec) any
		changes  []fieldChange
	}{
		{"rp", func(s *spec) any { return &s.RPCProxies[0] }, []fieldChange{
			{`resources: {requests: {memory: 123Mi}}`, "123Mi"},
			{`nodeSelector: {kubernetes.io/os: linux}`, "kubernetes.io/os"},
			{`tolerations: [{key: dedicated, operator: Exists}]`, "dedicated"},
			{`affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: {topologyKey: aisle}}]}}`, "aisle"},
			{`podLabels: {team: blue}`, `"team":"blue"`},
			{`podAnnotations: {team: green}`, `"team":"green"`},
		}},
		{"ca", func(s *spec) any { return s.ControllerAgents }, []fieldChange{
			{`volumes: [{name: scratch, emptyDir: {}}]`, "scratch"},
			{`readinessProbeParams: {failureThreshold: 77}`, `"failureThreshold":77`},
			{`dnsConfig: {searches: [corp.example]}`, "corp.example"},
			{`dnsPolicy: Default`, `"dnsPolicy":"Default"`},
			{`terminationGracePeriodSeconds: 77`, `"terminationGracePeriodSeconds":77`},
			{`entrypointWrapper: [tini, --]`, `"tini"`},
		}},
		{"end-test", func(s *spec) any { return &s.ExecNodes[1] }, []fieldChange{
			{`sidecars: ["{name: shipper, image: 'shipper:1'}"]`, "shipper:1"},
			{`initContainers: ["{name: warmer, image: 'warmer:1'}"]`, "warmer:1"},
		}},
		{"ytsaurus-ui-deployment", func(s *spec) any { return s.UI }, []fieldChange{
			{`extraEnvVariables: [{name: GREETING, value: hello}]`, "GREETING"},
		}},
	} {
		t.Run(tc.workload, func(t *testing.T) {
			c := h.Running(t)
			original := c.Resource().Spec
			for _, change := range tc.changes {
				expectUpdate := func(edit func(*spec), present bool) {
					t.Logf("%s: present %t", change.yaml, present)
					c.Mark()
					c.Edit(edit)
					c.AwaitState(ytv1.StateRunning)
					c.ExpectRestarted(tc.workload)
					c.ExpectSafe()
					h.Equal(c, change.inPod+" in the pods", present, c.PodHas(tc.workload, change.inPod))
				}
				expectUpdate(func(s *spec) { c.Must(yaml.UnmarshalStrict([]byte(change.yaml), tc.group(s))) }, true)
				expectUpdate(original.DeepCopyInto, false)
			}
		})
	}
}

func TestAServiceTypeChangesTheServiceAndRestartsNothing(t *testing.T) {
	c := h.Running(t)
	for _, kind := range []corev1.ServiceType{corev1.ServiceTypeClusterIP, corev1.ServiceTypeNodePort, corev1.ServiceTypeClusterIP} {
		c.Edit(func(s *spec) { s.HTTPProxies[0].ServiceType = kind })
		c.AwaitState(ytv1.StateRunning)
		h.Equal(c, "the Service's type", kind, h.Get[corev1.Service](c, "http-proxies-lb").Spec.Type)
	}
	c.ExpectRest()
	c.ExpectRestarted()
}

func tlsSecret(name string) *corev1.Secret {
	pair := pki.NewAuthority().Server("127.0.0.1")
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: name}, Type: corev1.SecretTypeTLS,
		Data: map[string][]byte{corev1.TLSCertKey: pair.Cert, corev1.TLSPrivateKeyKey: pair.Key},
	}
}

func TestDefaultsOfTheAPIServerAreNoChange(t *testing.T) {
	c := h.Namespace(t)
	c.Create(tlsSecret("cert"))
	// The example has the YQL agent and the claim templates.
	c.Deploy(h.Example(t), func(s *spec) {
		cert := &corev1.LocalObjectReference{Name: "cert"}
		s.HTTPProxies[0].Transport.HTTPSSecret, s.RPCProxies[0].Transport.TLSSecret = cert, cert
		c.Must(yaml.UnmarshalStrict([]byte(`
jobResources: {requests: {cpu: 1000m, memory: 1024Mi}, limits: {cpu: "2.0", memory: 2Gi}}
sidecars: ["{name: shipper, image: 'shipper:1', ports: [{containerPort: 9999}]}"]`), &s.ExecNodes[1]))
	})
	c.AwaitState(ytv1.StateRunning)
	c.Mark()
	c.ExpectRest()
	c.ExpectRestarted()
	h.Equal(c, "drift", nil, c.Events("DriftRestored"))
}

func TestAnEmptyOverrideIsNoChange(t *testing.T) {
	c := h.Running(t)
	warnings := c.Resource().Status.Warnings
	c.Edit(c.Overrides(map[string]string{"ytserver-query-tracker.yson": "{}"}))
	status := c.AwaitState(ytv1.StateRunning)
	h.Equal(c, "warnings", warnings, status.Warnings)
	c.ExpectRest()
	h.Equal(c, "finished updates", nil, c.Events("UpdateFinished"))
	c.ExpectRestarted()
}

func TestAMutatingWebhookCausesNoLoopAndNoDrift(t *testing.T) {
	c := h.Namespace(t)
	injectIntoWorkloads(c)
	c.Deploy(h.Example(t))
	c.AwaitState(ytv1.StateRunning)
	c.Mark()
	c.ExpectRest()
	c.ExpectRestarted()

	c.Edit(func(s *spec) {
		s.RPCProxies[0].PodLabels = map[string]string{"team": "blue"}
		s.UI.ExtraEnvVariables = []corev1.EnvVar{{Name: "TEAM", Value: "blue"}}
		s.ExecNodes[0].InstanceCount++
	})
	c.AwaitState(ytv1.StateRunning)
	c.ExpectRestarted("rp", "ytsaurus-ui-deployment")
	c.ExpectRest()
	h.Equal(c, "drift", nil, c.Events("DriftRestored"))
	for _, workload := range []string{"ms", "end", "rp", "ytsaurus-ui-deployment"} {
		if !c.PodHas(workload, "injected:1") || !c.PodHas(workload, "17Mi") {
			t.Errorf("the pods of %s lack what the webhook adds", workload)
		}
	}
}

// injectIntoWorkloads has a webhook add a resource request and a sidecar to the namespace's workloads.
func injectIntoWorkloads(c *h.Cluster) {
	authority := pki.NewAuthority()
	pair := authority.Server("127.0.0.1")
	certificate, err := tls.X509KeyPair(pair.Cert, pair.Key)
	c.Must(err)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := answerWithInjection(w, r); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		}
	}))
	server.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	server.StartTLS()
	c.T.Cleanup(server.Close)

	webhooks := &registrationv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: c.Namespace},
		Webhooks: []registrationv1.MutatingWebhook{{
			Name:                    "inject.example.com",
			AdmissionReviewVersions: []string{"v1"},
			SideEffects:             new(registrationv1.SideEffectClassNone),
			ClientConfig:            registrationv1.WebhookClientConfig{URL: &server.URL, CABundle: authority.Cert},
			NamespaceSelector:       &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: c.Namespace}},
			Rules: []registrationv1.RuleWithOperations{{
				Operations: []registrationv1.OperationType{registrationv1.Create, registrationv1.Update},
				Rule:       registrationv1.Rule{APIGroups: []string{"apps"}, APIVersions: []string{"v1"}, Resources: []string{"statefulsets", "deployments"}},
			}},
		}},
	}
	c.Must(h.Client.Create(c.T.Context(), webhooks))
	c.T.Cleanup(func() { c.Must(h.Client.Delete(context.Background(), webhooks)) })

	c.Eventually("the webhook to be in use", func() bool {
		probe := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace, Name: "probe"}}
		c.Must(yaml.Unmarshal([]byte(`
selector: {matchLabels: {app: probe}}
template: {metadata: {labels: {app: probe}}, spec: {containers: [{name: probe, image: probe}]}}`), &probe.Spec))
		c.Must(h.Client.Create(c.T.Context(), probe, client.DryRunAll))
		return len(probe.Spec.Template.Spec.Containers) == 2
	})
}

func answerWithInjection(w http.ResponseWriter, r *http.Request) error {
	var review admissionv1.AdmissionReview
	if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
		return err
	}
	// A StatefulSet has its template in the same place.
	var workload appsv1.Deployment
	if err := json.Unmarshal(review.Request.Object.Raw, &workload); err != nil {
		return err
	}
	containers := workload.Spec.Template.Spec.Containers
	if containers[0].Resources.Requests == nil {
		containers[0].Resources.Requests = corev1.ResourceList{}
	}
	containers[0].Resources.Requests[corev1.ResourceEphemeralStorage] = resource.MustParse("17Mi")
	if !slices.ContainsFunc(containers, func(container corev1.Container) bool { return container.Name == "injected" }) {
		containers = append(containers, corev1.Container{Name: "injected", Image: "injected:1"})
	}
	patch, err := json.Marshal([]map[string]any{{"op": "replace", "path": "/spec/template/spec/containers", "value": containers}})
	if err != nil {
		return err
	}
	review.Response = &admissionv1.AdmissionResponse{
		UID: review.Request.UID, Allowed: true, Patch: patch, PatchType: new(admissionv1.PatchTypeJSONPatch),
	}
	return json.NewEncoder(w).Encode(review)
}
