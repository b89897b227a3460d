package gateway

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const httpsSecretDir = "/tls/https_secret"

// tunnel is the decrypted side of a CONNECT.
type tunnel struct {
	net.Conn
	target *url.URL
}

// openTunnel ends TLS here, with the certificate that the HTTP proxy would present.
func (g *Gateway) openTunnel(w http.ResponseWriter, r *http.Request) {
	certificate, err := g.certificate(r.Context(), r.URL)
	if err != nil {
		refuse(w, err)
		return
	}
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		refuse(w, err)
		return
	}
	if _, err := io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n"); err == nil {
		select {
		case g.tunnels.conns <- tunnel{Conn: tls.Server(conn, &tls.Config{Certificates: []tls.Certificate{certificate}}), target: r.URL}:
			return
		case <-g.tunnels.closed:
		}
	}
	conn.Close()
}

// certificate reads the Secret afresh, since real proxies reload it.
func (g *Gateway) certificate(ctx context.Context, target *url.URL) (tls.Certificate, error) {
	pod, err := g.route(ctx, target, true)
	if err != nil {
		return tls.Certificate{}, err
	}
	for _, mount := range httpProxyContainer(pod).VolumeMounts {
		for _, volume := range pod.Spec.Volumes {
			if mount.MountPath != httpsSecretDir || volume.Name != mount.Name || volume.Secret == nil {
				continue
			}
			secret, err := g.client.CoreV1().Secrets(pod.Namespace).Get(ctx, volume.Secret.SecretName, metav1.GetOptions{})
			if err != nil {
				return tls.Certificate{}, err
			}
			return tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
		}
	}
	return tls.Certificate{}, fmt.Errorf("the pod %s mounts no Secret at %s", pod.Name, httpsSecretDir)
}

type targetKey struct{}

func withTunnelTarget(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, targetKey{}, conn.(tunnel).target)
}

// serveTunnelled routes each request again, since a tunnel may outlive its proxy.
func (g *Gateway) serveTunnelled(w http.ResponseWriter, r *http.Request) {
	g.routeAndDeliver(w, r, r.Context().Value(targetKey{}).(*url.URL), true)
}

// tunnelListener hands tunnels to an http.Server.
type tunnelListener struct {
	conns  chan net.Conn
	closed chan struct{}
}

func (l tunnelListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l tunnelListener) Close() error {
	close(l.closed)
	return nil
}

func (tunnelListener) Addr() net.Addr { return &net.TCPAddr{} }
