package cli

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/sauropod-operator/sauropod/internal/operator"
)

const (
	apiService    = "kubernetes.default.svc"
	lookupTimeout = 5 * time.Second
)

func watchedNamespaces(flag string) ([]string, error) {
	source, list := "--namespace", flag
	if flag == "" {
		source, list = "WATCH_NAMESPACE", os.Getenv("WATCH_NAMESPACE")
	}
	var namespaces []string
	for namespace := range strings.SplitSeq(list, ",") {
		if namespace = strings.TrimSpace(namespace); namespace == "" {
			continue
		}
		if faults := validation.IsDNS1123Label(namespace); len(faults) > 0 {
			return nil, fmt.Errorf("%s: %q is not a namespace: %s", source, namespace, faults[0])
		}
		namespaces = append(namespaces, namespace)
	}
	return namespaces, nil
}

// clusterDomain returns the DNS domain of Kubernetes. In a pod it never guesses: the domain is in every config.
func clusterDomain(ctx context.Context, lookupCNAME func(context.Context, string) (string, error)) (string, error) {
	if domain := os.Getenv("K8S_CLUSTER_DOMAIN"); domain != "" {
		return strings.TrimSuffix(domain, "."), nil
	}
	if inPod := os.Getenv("KUBERNETES_SERVICE_HOST") != ""; !inPod {
		return operator.DefaultDomain, nil
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	name, err := lookupCNAME(ctx, apiService)
	if err != nil {
		return "", err
	}
	domain, ok := strings.CutPrefix(strings.TrimSuffix(name, "."), apiService+".")
	if !ok {
		return "", fmt.Errorf("%s resolves to %q, which names no domain", apiService, name)
	}
	return domain, nil
}
