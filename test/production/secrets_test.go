package production

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	"github.com/sauropod-operator/sauropod/examples"
	"github.com/sauropod-operator/sauropod/internal/sandbox/pki"
	h "github.com/sauropod-operator/sauropod/test/harness"
)

// haystack collects texts by the place in which they were seen.
type haystack struct {
	mutex sync.Mutex
	texts map[string][]string
}

func (s *haystack) add(place string, texts ...string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.texts[place] = append(s.texts[place], texts...)
}

// record keeps the body of every write but those of Secrets, so also what is later replaced or deleted.
func (s *haystack) record(request *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
	_, inNamespace, _ := strings.Cut(request.URL.Path, "/namespaces/")
	if resource := strings.Split(inNamespace, "/")[1]; resource != "secrets" && request.Body != nil {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return nil, err
		}
		request.Body = io.NopCloser(bytes.NewReader(body))
		s.add(resource, string(body))
	}
	return send()
}

func (s *haystack) search(t *testing.T, secrets map[string]string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for place, mark := range map[string]string{
		"ytsaurus": "WaitingForSnapshots", "events": "UpdateFinished", "configmaps": "sauropod-ledger", "controllerrevisions": h.Major,
		"jobs": "ADMIN_PASSWORD", "statefulsets": h.Major, "log": "Step done", "Job output": "",
		"plan": "Master", "status": "Master", "history": "Succeeded", "render": "StatefulSet",
	} {
		if len(s.texts[place]) == 0 || !strings.Contains(strings.Join(s.texts[place], "\n"), mark) {
			t.Errorf("%s has no readable %q, so a search of it shows nothing", place, mark)
		}
	}
	for place, texts := range s.texts {
		text := strings.Join(texts, "\n")
		for name, secret := range secrets {
			for form, needle := range map[string]string{
				"as it is": secret, "in base64": base64.StdEncoding.EncodeToString([]byte(secret)), "as a hash": fmt.Sprintf("%x", sha256.Sum256([]byte(secret))),
			} {
				if at := strings.Index(text, needle); at >= 0 {
					t.Errorf("%s has %s %s, after %q", place, name, form, text[max(0, at-200):at])
				}
			}
		}
	}
}

func TestNoTokenOrPasswordLeavesItsSecret(t *testing.T) {
	c := h.Bare(t)
	seen := &haystack{texts: map[string][]string{}}
	c.Operator.Intercept(seen.record)
	c.Operator.Start()
	secrets := map[string]string{"the first password": rand.Text(), "the first token": rand.Text()}
	admin := func(password, token string) *corev1.Secret {
		return &corev1.Secret{
			TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}, ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace, Name: "admin"},
			StringData: map[string]string{"login": "admin", "password": password, "token": token},
		}
	}
	c.Create(admin(secrets["the first password"], secrets["the first token"]))
	c.Deploy(h.Example(t), func(spec *ytv1.YtsaurusSpec) { spec.AdminCredentials = &corev1.LocalObjectReference{Name: "admin"} })
	c.AwaitState(ytv1.StateRunning)

	// A user's file, with new credentials beside a major upgrade.
	password, token := rand.Text(), rand.Text()
	secrets["the second password"], secrets["the second token"] = password, token
	secret, err := yaml.Marshal(admin(password, token))
	c.Must(err)
	term := newTerminal(t, h.Sandbox.Kubeconfig())
	file := term.write("next.yaml", string(secret)+"---\n"+strings.Replace(string(examples.Cluster()), h.Old, h.Major+"\n  adminCredentials: {name: admin}", 1))
	sauropod := func(args ...string) {
		stdout, stderr, _ := term.try(h.Program(t), append(args, "-n", c.Namespace)...) // A plan's exit code says what it found.
		seen.add(args[0], stdout, stderr)
	}
	sauropod("plan", "-f", file)
	sauropod("render", "-f", file)

	c.Must(h.Client.Update(t.Context(), admin(password, token)))
	c.Eventually("the new token to work", func() bool {
		_, err := c.YT().Get(fmt.Sprintf("//sys/cypress_tokens/%x/@user", sha256.Sum256([]byte(token))))
		return err == nil
	})
	c.Edit(h.Image(h.Major))
	c.AwaitState(ytv1.StateRunning)
	c.AwaitEvent("UpdateFinished")
	sauropod("status", c.Name)
	sauropod("history", c.Name)

	seen.add("log", c.Operator.Log()...)
	for _, run := range h.Sandbox.JobRuns(c.Namespace) {
		seen.add("Job output", run.Output, run.Message)
	}
	var list corev1.SecretList
	c.Must(h.Client.List(t.Context(), &list, client.InNamespace(c.Namespace)))
	for _, secret := range list.Items {
		for key, value := range secret.Data {
			if secret.Name != "admin" {
				secrets[path.Join(secret.Name, key)] = string(value)
			}
		}
	}
	if len(secrets) < 7 {
		t.Errorf("only %d secrets were found: the robots' tokens are missing", len(secrets))
	}
	seen.search(t, secrets)
}

func TestHTTPSProxiesAreVerified(t *testing.T) {
	c := h.Namespace(t)
	authority, host := pki.NewAuthority(), "http-proxies-lb."+c.Namespace+".svc.cluster.local"
	c.Create(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "roots"}, Data: map[string]string{"ca.crt": string(authority.Cert)}})
	for name, pair := range map[string]pki.Pair{
		"right": authority.Server(host), "misnamed": authority.Server("another.example"), "untrusted": pki.NewAuthority().Server(host),
	} {
		c.Create(&corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Name: name}, Type: corev1.SecretTypeTLS,
			Data: map[string][]byte{corev1.TLSCertKey: pair.Cert, corev1.TLSPrivateKeyKey: pair.Key},
		})
	}
	present := func(certificate string) func(*ytv1.YtsaurusSpec) {
		return func(spec *ytv1.YtsaurusSpec) {
			spec.ClusterFeatures = &ytv1.ClusterFeatures{HTTPProxyHaveHTTPSAddress: true}
			spec.CARootBundle = &ytv1.FileObjectReference{Name: "roots", Key: "ca.crt"}
			spec.HTTPProxies[0].Transport.HTTPSSecret = &corev1.LocalObjectReference{Name: certificate}
		}
	}

	c.Deploy(minimal(t), present("untrusted"))
	c.AwaitWaiting("certificate signed by unknown authority")
	c.Edit(present("right"))
	c.AwaitState(ytv1.StateRunning)

	// The sandbox keeps a connection open when its proxy goes, so the operator is restarted to lose it.
	c.Edit(present("misnamed"))
	c.Eventually("the proxy to run with the wrong name", func() bool { return c.PodHas("hp", `"secretName":"misnamed"`) })
	c.Operator.Restart()
	c.Mark()
	c.Edit(func(spec *ytv1.YtsaurusSpec) { spec.Discovery.Image = h.Patch })
	c.AwaitWaiting("certificate is valid for another.example")
	c.ExpectRestarted()

	c.Edit(present("right"))
	c.AwaitState(ytv1.StateRunning)
	c.ExpectRestarted("hp", "ds")
	c.ExpectSafe()
}
