package controlplane

import "strings"

// The programs run in the control plane's directory, so these names serve as paths.
const (
	authorityFile  = "ca.crt"
	serverCertFile = "server.crt"
	serverKeyFile  = "server.key"
	signingKeyFile = "service-accounts.key"
	tokenFile      = "tokens.csv"
	kubeconfigFile = "kubeconfig"
)

func etcdFlags(url string) []string {
	return []string{
		"--data-dir=etcd",
		"--listen-client-urls=" + url,
		"--advertise-client-urls=" + url,
		"--listen-peer-urls=http://127.0.0.1:0",
		"--unsafe-no-fsync",
		// A lone member waits for part of an election timeout before it serves.
		"--heartbeat-interval=50",
		"--election-timeout=250",
	}
}

func apiServerFlags(etcdURL, port string) []string {
	return []string{
		"--etcd-servers=" + etcdURL,
		"--bind-address=127.0.0.1",
		"--advertise-address=127.0.0.1",
		"--secure-port=" + port,
		"--endpoint-reconciler-type=none",
		"--service-cluster-ip-range=10.96.0.0/16",
		"--tls-cert-file=" + serverCertFile,
		"--tls-private-key-file=" + serverKeyFile,
		"--client-ca-file=" + authorityFile,
		"--token-auth-file=" + tokenFile,
		"--authorization-mode=RBAC",
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file=" + signingKeyFile,
		"--service-account-signing-key-file=" + signingKeyFile,
		"--allow-privileged",
		// Manifests name accounts and classes that only their own clusters have, and nothing here
		// would lift the taint of a new Node.
		"--disable-admission-plugins=ServiceAccount,RuntimeClass,Priority,TaintNodesByCondition",
		"--feature-gates=ImageVolume=true,SizeBasedListCostEstimate=false",
		// The rest saves CPU.
		"--enable-priority-and-fairness=false",
		"--max-requests-inflight=0",
		"--max-mutating-requests-inflight=0",
		"--profiling=false",
	}
}

func controllerManagerFlags() []string {
	controllers := []string{
		"statefulset-controller",
		"deployment-controller",
		"replicaset-controller",
		"daemonset-controller",
		"job-controller",
		"ttl-after-finished-controller",
		"garbage-collector-controller",
		"namespace-controller",
		"persistentvolumeclaim-protection-controller",
		"disruption-controller",
		"resourcequota-controller",
		"clusterrole-aggregation-controller",
	}
	return []string{
		"--kubeconfig=" + kubeconfigFile,
		"--controllers=" + strings.Join(controllers, ","),
		"--leader-elect=false",
		"--secure-port=0",
		"--kube-api-qps=500",
		"--kube-api-burst=1000",
		"--concurrent-statefulset-syncs=20",
	}
}
