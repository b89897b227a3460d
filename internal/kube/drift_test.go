package kube_test

import (
	"crypto/tls"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	appsv1apply "k8s.io/client-go/applyconfigurations/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/sauropod-operator/sauropod/internal/sandbox/pki"
)

func TestHandEditsAreUndone(t *testing.T) {
	const inPod = "StatefulSet rp: spec.template.spec."
	f := newFixture(t)
	rev := f.revision()
	f.install(rev, 0)
	specs := func() []any {
		return []any{read[appsv1.StatefulSet](f, "rp").Spec, read[corev1.Service](f, "rpc-proxies-lb").Spec.Ports[0].Port}
	}
	want := specs()
	for _, test := range []struct{ edit, drift string }{
		{"scale statefulset/rp --replicas=1", "StatefulSet rp: spec.replicas"},
		{"set image statefulset/rp server=other", inPod + "containers[server].image"},
		{"set resources statefulset/rp -c server --limits=cpu=1", inPod + "containers[server].resources.limits.cpu"},
		{"set env statefulset/rp -c server A=b", inPod + "containers[server].env[A]"},
		{`patch statefulset/rp -p {"spec":{"template":{"spec":{"containers":[{"name":"extra","image":"a"}]}}}}`, inPod + "containers[extra]"},
		{`patch statefulset/rp -p {"spec":{"template":{"spec":{"nodeSelector":null}}}}`, inPod + "nodeSelector"},
		{`patch statefulset/rp -p {"spec":{"updateStrategy":{"type":"RollingUpdate","rollingUpdate":{"partition":1}}}}`,
			"StatefulSet rp: spec.updateStrategy.type"},
		{"label statefulset/rp ytsaurus.tech/cluster-name-", "StatefulSet rp: metadata.labels.ytsaurus.tech/cluster-name"},
		{`patch service/rpc-proxies-lb --type=json -p [{"op":"replace","path":"/spec/ports/0/port","value":1}]`,
			"Service rpc-proxies-lb: spec.ports[9013/TCP]"},
		{"delete service/rpc-proxies-lb", "Service rpc-proxies-lb was deleted"},
		{"delete statefulset/rp", "StatefulSet rp was deleted"},
		{"delete configmap/" + rev.Configs[0].Name, "ConfigMap " + rev.Configs[0].Name + " was deleted"},
	} {
		t.Log(test.edit)
		passes := f.passCount()
		f.kubectl(strings.Fields(test.edit)...)
		f.eventually("a pass", func() bool { return f.passCount() > passes })
		var drift []string
		f.eventually("the repair", func() bool { drift = f.install(rev, 0); return len(drift) > 0 })
		f.equal([]string{test.drift}, drift)
		f.equal(want, specs())
		f.rest(func() { f.install(rev, 0) })
	}
}

func TestReplacedConfigIsRestored(t *testing.T) {
	f := newFixture(t)
	rev := f.revision()
	f.install(rev, 0)
	config := read[corev1.ConfigMap](f, rev.Configs[0].Name)
	f.check(admin.Delete(f.ctx, config))
	config.ResourceVersion, config.ManagedFields, config.Data["server.yson"] = "", nil, "{}"
	f.create(config)
	f.catchUp("ConfigMap", config.Name)
	if drift := f.install(rev, 0); len(drift) == 0 {
		t.Error("no drift is reported")
	}
	f.equal(rev.Configs[0].Files, read[corev1.ConfigMap](f, config.Name).Data)
}

func TestOthersFieldsAreNoDrift(t *testing.T) {
	f := newFixture(t)
	rev := f.revision()
	f.install(rev, 0)
	f.kubectl("label", "statefulset/rp", "team=a")
	f.kubectl("annotate", "service/rpc-proxies-lb", "team=a")
	f.kubectl("rollout", "restart", "statefulset/rp")
	theirs := parse[appsv1apply.StatefulSetApplyConfiguration](f,
		"{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: rp}, spec: {template: {spec: {priorityClassName: high}}}}")
	f.check(admin.Apply(f.ctx, theirs.WithNamespace(f.ns), client.FieldOwner("policy")))
	f.catchUp("StatefulSet", "rp")
	f.catchUp("Service", "rpc-proxies-lb")
	f.rest(func() { f.equal([]string{}, f.install(rev, 0)) })

	f.install(f.revision(otherConfig), 0)
	set := read[appsv1.StatefulSet](f, "rp")
	f.equal([]any{"a", "high", 2}, []any{set.Labels["team"], set.Spec.Template.Spec.PriorityClassName, len(set.Spec.Template.Annotations)})
}

func TestRepairsAreRationed(t *testing.T) {
	f := newFixture(t)
	rev := f.revision()
	f.install(rev, 0)
	for repairs := 0; f.RetryAfter() == 0; repairs++ {
		if repairs > 20 {
			t.Fatal("we keep fighting")
		}
		f.check(admin.Delete(f.ctx, read[corev1.Service](f, "rpc-proxies-lb")))
		f.eventually("a repair or its postponement", func() bool { return len(f.install(rev, 0)) > 0 || f.RetryAfter() > 0 })
	}
	f.takeWrites()
	f.install(rev, 1)
	f.wantWrites(applyWorkload)
}

// mutateStatefulSets installs a webhook that changes a field of ours, and adds a resource request and a sidecar.
func (f *fixture) mutateStatefulSets() {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
			f.Error(err)
			return
		}
		const first = "/spec/template/spec/containers/0/"
		patch := `[{"op":"add","path":"` + first + `resources","value":{"requests":{"cpu":"1m"}}},
			{"op":"add","path":"` + first + `image","value":"mirror.example/server:1"}`
		if !strings.Contains(string(review.Request.Object.Raw), `"image":"sidecar"`) {
			patch += `,{"op":"add","path":"/spec/template/spec/containers/-","value":{"name":"sidecar","image":"sidecar"}}`
		}
		review.Response = &admissionv1.AdmissionResponse{
			UID: review.Request.UID, Allowed: true, Patch: []byte(patch + "]"), PatchType: new(admissionv1.PatchTypeJSONPatch),
		}
		if err := json.NewEncoder(w).Encode(review); err != nil {
			f.Error(err)
		}
	}))
	authority := pki.NewAuthority()
	pair := authority.Server("127.0.0.1")
	certificate, err := tls.X509KeyPair(pair.Cert, pair.Key)
	f.check(err)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	server.StartTLS()
	f.Cleanup(server.Close)

	webhooks := parse[registrationv1.MutatingWebhookConfiguration](f, `
metadata: {name: `+f.ns+`}
webhooks:
- name: mutate.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: `+f.ns+`}}
  rules: [{apiGroups: [apps], apiVersions: [v1], resources: [statefulsets], operations: [CREATE, UPDATE]}]`)
	webhooks.Webhooks[0].ClientConfig = registrationv1.WebhookClientConfig{URL: &server.URL, CABundle: authority.Cert}
	f.check(admin.Create(f.ctx, webhooks))
	f.eventually("the webhook", func() bool {
		probe := f.revision().StatefulSet
		probe.Namespace = f.ns
		f.check(admin.Create(f.ctx, probe, client.DryRunAll))
		return len(probe.Spec.Template.Spec.Containers) == 2
	})
}

func TestMutatingWebhookIsNoDrift(t *testing.T) {
	f := newFixture(t)
	f.mutateStatefulSets()
	rev := f.revision()
	for _, replicas := range []int32{1, 2} {
		f.run(rev, replicas)
		f.kubectl("annotate", "statefulset/rp", "--overwrite", "note="+strings.Repeat("a", int(replicas)))
		f.catchUp("StatefulSet", "rp")
		f.rest(func() { f.equal([]string{}, f.install(rev, replicas)) })
	}
	f.equal(2, len(read[appsv1.StatefulSet](f, "rp").Spec.Template.Spec.Containers))
}
