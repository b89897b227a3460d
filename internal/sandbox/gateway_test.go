package sandbox_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/sauropod-operator/sauropod/internal/sandbox/pki"
)

// proxied adds an HTTP proxy and its Service to a new cluster, and returns the Service's host name.
func (f fixture) proxied(authority *pki.Authority) string {
	f.Helper()
	host := "lb." + f.ns + ".svc.example.test"
	pair := authority.Server(host)
	f.cluster()
	create(f, f.core.Secrets(f.ns).Create, fmt.Sprintf("metadata: {name: https}\nstringData: {tls.crt: %q, tls.key: %q}", pair.Cert, pair.Key))
	create(f, f.core.Services(f.ns).Create, "metadata: {name: lb}\nspec: {selector: {app: hp}, ports: [{name: http, port: 80}, {name: https, port: 443}]}")
	f.servers("hp", "http-proxy", 1, func(set *appsv1.StatefulSet) {
		pod := &set.Spec.Template.Spec
		pod.Containers[0].Ports = []corev1.ContainerPort{{Name: "http", ContainerPort: 8080}}
		pod.Containers[0].VolumeMounts = append(pod.Containers[0].VolumeMounts, corev1.VolumeMount{Name: "https", MountPath: "/tls/https_secret"})
		pod.Volumes = append(pod.Volumes, *parse[corev1.Volume](f, "{name: https, secret: {secretName: https}}"))
	})
	f.pod("hp-0", ready)
	return host
}

func throughGateway(trusted *pki.Authority) *http.Client {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(trusted.Cert)
	return &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(box.ProxyURL()), TLSClientConfig: &tls.Config{RootCAs: roots}}}
}

func ping(ctx context.Context, client *http.Client, address string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address+"/ping", nil)
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", response.Status, body)
	}
	return err
}

func TestGatewayRoutesAsServicesDo(t *testing.T) {
	f := newFixture(t)
	authority := pki.NewAuthority()
	host := f.proxied(authority)
	create(f, f.core.Services(f.ns).Create, "metadata: {name: hp}\nspec: {selector: {app: hp}, clusterIP: None}")
	create(f, f.core.Services(f.ns).Create, "metadata: {name: ms}\nspec: {selector: {app: ms}, ports: [{name: http, port: 80}]}")
	domain := strings.TrimPrefix(host, "lb")
	client := throughGateway(authority)
	for address, refusal := range map[string]string{
		"http://" + host:                    "",
		"https://" + host:                   "",
		"http://hp-0.hp" + domain + ":8080": "",
		"http://hp-1.hp" + domain + ":8080": "no HTTP proxy runs",
		"http://ms" + domain:                "no HTTP proxy runs",
		"http://" + host + ":81":            "no port 81",
		"http://" + host + ":443":           "no port 443 named http",
		"https://" + host + ":80":           "Bad Gateway",
		"http://absent" + domain:            "not found",
		"http://example.test":               "not the name of a Service",
	} {
		if err := ping(t.Context(), client, address); (err == nil) != (refusal == "") || !strings.Contains(fmt.Sprint(err), refusal) {
			t.Errorf("%s: got %v, want %q", address, err, refusal)
		}
	}

	if err := ping(t.Context(), throughGateway(pki.NewAuthority()), "https://"+host); !errors.As(err, new(x509.UnknownAuthorityError)) {
		t.Errorf("with another authority: got %v", err)
	}

	proxy := f.pod("hp-0", ready)
	f.patchSet("hp", "spec: {replicas: 0}")
	f.stopOf(proxy)
	if err := ping(t.Context(), client, "https://"+host); err == nil {
		t.Error("the tunnel still answers without a proxy")
	}
}

func TestHangHoldsEveryWayIn(t *testing.T) {
	f := newFixture(t)
	authority := pki.NewAuthority()
	host := f.proxied(authority)
	direct, err := box.DirectAddress(f.ns)
	f.check(err)
	ways := map[string]*http.Client{"http://" + host: throughGateway(authority), "http://" + direct: {Transport: &http.Transport{}}}

	resume := box.Hang(f.ns)
	for address, client := range ways {
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		if err := ping(ctx, client, address); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: got %v, want no answer", address, err)
		}
		cancel()
	}
	resume()
	for address, client := range ways {
		f.check(ping(t.Context(), client, address))
	}
}
