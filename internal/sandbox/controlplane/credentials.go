package controlplane

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/sauropod-operator/sauropod/internal/sandbox/pki"
)

// Config is an administrator's client configuration, without a rate limit.
func (c *ControlPlane) Config() *rest.Config {
	config := c.anonymousConfig()
	config.BearerToken = c.token
	return config
}

// ConfigFor is the client configuration of a user who may do only what RBAC grants.
// A ServiceAccount is the user "system:serviceaccount:NAMESPACE:NAME".
func (c *ControlPlane) ConfigFor(user string) *rest.Config {
	var groups []string
	if account, ok := strings.CutPrefix(user, "system:serviceaccount:"); ok {
		namespace, _, _ := strings.Cut(account, ":")
		groups = []string{"system:serviceaccounts", "system:serviceaccounts:" + namespace}
	}
	pair := c.authority.Client(user, groups...)
	config := c.anonymousConfig()
	config.CertData, config.KeyData = pair.Cert, pair.Key
	return config
}

func (c *ControlPlane) anonymousConfig() *rest.Config {
	return &rest.Config{
		Host:               c.url,
		TLSClientConfig:    rest.TLSClientConfig{CAData: c.authority.Cert},
		QPS:                -1,
		DisableCompression: true,
	}
}

// WriteKubeconfig saves the result of Config or ConfigFor, for another process to use.
func WriteKubeconfig(config *rest.Config, path string) error {
	const name = "sauropod-sandbox"
	return clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters: map[string]*clientcmdapi.Cluster{
			name: {Server: config.Host, CertificateAuthorityData: config.CAData, DisableCompression: config.DisableCompression},
		},
		AuthInfos: map[string]*clientcmdapi.AuthInfo{
			name: {Token: config.BearerToken, ClientCertificateData: config.CertData, ClientKeyData: config.KeyData},
		},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	}, path)
}

func (c *ControlPlane) writeCredentials() error {
	c.authority = pki.NewAuthority()
	// The busiest clients use a token, which is cheaper to check on each request than a certificate.
	c.token = rand.Text()
	server := c.authority.Server("127.0.0.1")
	for name, content := range map[string][]byte{
		authorityFile:  c.authority.Cert,
		serverCertFile: server.Cert,
		serverKeyFile:  server.Key,
		signingKeyFile: pki.NewAuthority().Key,
		tokenFile:      []byte(c.token + ",admin,admin,system:masters\n"),
	} {
		if err := os.WriteFile(filepath.Join(c.dir, name), content, 0o600); err != nil {
			return err
		}
	}
	return WriteKubeconfig(c.Config(), c.Kubeconfig())
}
