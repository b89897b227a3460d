// Package pki issues throwaway certificates for the sandbox and for tests.
package pki

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"time"

	"k8s.io/client-go/util/keyutil"
)

// Pair is a certificate and its private key, both in PEM.
type Pair struct {
	Cert []byte
	Key  []byte
}

// Authority is a self-signed certificate authority.
type Authority struct {
	Pair
	cert *x509.Certificate
	key  *ecdsa.PrivateKey
}

// NewAuthority makes an authority with a fresh key.
func NewAuthority() *Authority {
	return issue(nil, &x509.Certificate{
		Subject:               pkix.Name{CommonName: "sauropod-sandbox"},
		IsCA:                  true,
		BasicConstraintsValid: true,
		KeyUsage:              x509.KeyUsageCertSign,
	})
}

// Server issues a serving certificate for DNS names and IP addresses.
func (a *Authority) Server(hosts ...string) Pair {
	template := &x509.Certificate{ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}}
	for _, host := range hosts {
		if ip := net.ParseIP(host); ip != nil {
			template.IPAddresses = append(template.IPAddresses, ip)
		} else {
			template.DNSNames = append(template.DNSNames, host)
		}
	}
	return issue(a, template).Pair
}

// Client issues a certificate that Kubernetes reads as a user in some groups.
func (a *Authority) Client(user string, groups ...string) Pair {
	return issue(a, &x509.Certificate{
		Subject:     pkix.Name{CommonName: user, Organization: groups},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	}).Pair
}

func issue(signer *Authority, template *x509.Certificate) *Authority {
	template.NotBefore = time.Now().Add(-time.Hour)
	template.NotAfter = time.Now().AddDate(1, 0, 0)
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	if signer == nil {
		signer = &Authority{cert: template, key: key}
	}
	der := must(x509.CreateCertificate(rand.Reader, template, signer.cert, key.Public(), signer.key))
	return &Authority{
		Pair: Pair{
			Cert: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}),
			Key:  must(keyutil.MarshalPrivateKeyToPEM(key)),
		},
		cert: must(x509.ParseCertificate(der)),
		key:  key,
	}
}

// must is for calls that do no I/O, and so fail only on a mistake in the calling code.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
