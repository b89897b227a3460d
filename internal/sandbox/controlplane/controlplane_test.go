package controlplane

import (
	"crypto/tls"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/client-go/rest"

	"github.com/sauropod-operator/sauropod/internal/sandbox/assets"
	"github.com/sauropod-operator/sauropod/internal/sandbox/pki"
)

const widgets = `# A comment makes an empty document.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
`

// kubectl returns a function that repeats a command until its output holds want, and returns that output.
func kubectl(t *testing.T, path string, config *rest.Config) func(args, input, want string) string {
	t.Helper()
	dir := t.TempDir()
	kubeconfig := filepath.Join(dir, "kubeconfig")
	if err := WriteKubeconfig(config, kubeconfig); err != nil {
		t.Fatal(err)
	}
	return func(args, input, want string) string {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
			cmd := exec.CommandContext(t.Context(), path, strings.Fields(args)...)
			cmd.Env = []string{"KUBECONFIG=" + kubeconfig, "HOME=" + dir}
			cmd.Stdin = strings.NewReader(input)
			output, err := cmd.CombinedOutput()
			if strings.Contains(string(output), want) {
				return string(output)
			}
			if time.Now().After(deadline) {
				t.Fatalf("kubectl %s: got %q (%v), want %q", args, output, err, want)
			}
		}
	}
}

func TestControlPlane(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a control plane")
	}
	binaries, err := assets.Find(t.Context(), io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	plane, err := Start(t.Context(), binaries, [][]byte{[]byte(widgets)})
	if err != nil {
		t.Fatal(err)
	}
	const create = "create --validate=false -f -"

	t.Run("custom resources own objects", func(t *testing.T) {
		admin := kubectl(t, binaries.Kubectl, plane.Config())
		uid := admin(create+" -o jsonpath={.metadata.uid}", "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}", "-")
		admin(create, "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: owned, ownerReferences: "+
			"[{apiVersion: example.com/v1, kind: Widget, name: w, uid: "+uid+"}]}", "created")
		admin("delete widget w", "", "deleted")
		admin("get configmap owned", "", "NotFound")
	})

	t.Run("a ServiceAccount may do what RBAC grants", func(t *testing.T) {
		admin := kubectl(t, binaries.Kubectl, plane.Config())
		robot := kubectl(t, binaries.Kubectl, plane.ConfigFor("system:serviceaccount:default:robot"))
		robot("get pods", "", "Forbidden")
		admin("create rolebinding robot --clusterrole=view --serviceaccount=default:robot", "", "created")
		robot("get pods", "", "No resources found")
		robot("get secrets", "", "Forbidden")
	})

	t.Run("pod security and quotas are enforced", func(t *testing.T) {
		admin := kubectl(t, binaries.Kubectl, plane.Config())
		admin(create, "apiVersion: v1\nkind: Namespace\nmetadata: {name: strict, labels: {pod-security.kubernetes.io/enforce: baseline}}", "created")
		admin("-n strict run p --image=i --privileged --dry-run=server", "", "violates PodSecurity")
		admin("-n strict create quota none --hard=pods=0", "", "created")
		admin("-n strict run p --image=i --dry-run=server", "", "exceeded quota")
	})

	t.Run("a webhook on loopback mutates", func(t *testing.T) {
		authority := pki.NewAuthority()
		bundle, _ := json.Marshal(authority.Cert)
		admin := kubectl(t, binaries.Kubectl, plane.Config())
		admin(create, `apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: label}
webhooks:
- name: label.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [secrets]}]
  clientConfig: {url: "`+labellingWebhook(t, authority)+`", caBundle: `+string(bundle)+`}`, "created")
		admin("create secret generic s --dry-run=server -o yaml", "", "mutated: indeed")
	})

	if err := plane.Stop(); err != nil {
		t.Error(err)
	}
	if _, err := os.Stat(plane.Dir()); !os.IsNotExist(err) {
		t.Errorf("the directory is still there after Stop: %v", err)
	}
}

func labellingWebhook(t *testing.T, authority *pki.Authority) string {
	t.Helper()
	pair := authority.Server("127.0.0.1")
	certificate, err := tls.X509KeyPair(pair.Cert, pair.Key)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
			t.Error(err)
			return
		}
		review.Response = &admissionv1.AdmissionResponse{
			UID: review.Request.UID, Allowed: true, PatchType: new(admissionv1.PatchTypeJSONPatch),
			Patch: []byte(`[{"op": "add", "path": "/metadata/labels", "value": {"mutated": "indeed"}}]`),
		}
		if err := json.NewEncoder(w).Encode(review); err != nil {
			t.Error(err)
		}
	}))
	server.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	server.StartTLS()
	t.Cleanup(server.Close)
	return server.URL
}

func TestAProgramThatEndsFailsTheStartWithItsLog(t *testing.T) {
	broken := filepath.Join(t.TempDir(), "etcd")
	if err := os.WriteFile(broken, []byte("#!/bin/sh\necho out of disk; exit 1\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	if _, err := Start(t.Context(), assets.Binaries{Etcd: broken}, nil); err == nil || !strings.Contains(err.Error(), "out of disk") {
		t.Errorf("got %v, want etcd's last words", err)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
