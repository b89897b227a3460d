// Package controlplane runs a real etcd, kube-apiserver and kube-controller-manager on loopback.
package controlplane

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/sauropod-operator/sauropod/internal/sandbox/assets"
	"github.com/sauropod-operator/sauropod/internal/sandbox/pki"
)

const startTimeout = 3 * time.Minute

// ControlPlane is a running Kubernetes without nodes or a scheduler.
type ControlPlane struct {
	binaries  assets.Binaries
	dir       string
	url       string
	authority *pki.Authority
	token     string
	custom    []schema.GroupVersionResource

	lifetime context.Context // Ends on Stop, or with the failure of any one program.
	end      context.CancelCauseFunc
	running  sync.WaitGroup
}

// Start returns once the controllers work. Each element of crds is the YAML of one or more
// CustomResourceDefinitions. The context bounds the start only: call Stop to end the programs.
func Start(ctx context.Context, binaries assets.Binaries, crds [][]byte) (*ControlPlane, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for {
		dir, err := os.MkdirTemp("", "sauropod-sandbox-")
		if err != nil {
			return nil, err
		}
		c := &ControlPlane{binaries: binaries, dir: dir}
		c.lifetime, c.end = context.WithCancelCause(context.WithoutCancel(ctx))
		err = c.start(ctx, crds)
		if err == nil {
			return c, nil
		}
		stopErr := c.Stop()
		if !errors.Is(err, errPortTaken) {
			return nil, errors.Join(fmt.Errorf("starting the control plane: %w", err), stopErr)
		}
	}
}

func (c *ControlPlane) start(ctx context.Context, crds [][]byte) error {
	ports, err := freePorts(2)
	if err != nil {
		return err
	}
	etcdURL := "http://127.0.0.1:" + ports[0]
	c.url = "https://127.0.0.1:" + ports[1]
	if err := c.writeCredentials(); err != nil {
		return err
	}

	c.launch(c.binaries.Etcd, etcdFlags(etcdURL))
	if err := c.await(ctx, "etcd", listening(ports[0])); err != nil {
		return err
	}
	c.launch(c.binaries.APIServer, apiServerFlags(etcdURL, ports[1]))
	if err := c.awaitAPIServer(ctx); err != nil {
		return err
	}
	// The garbage collector looks for new kinds only twice a minute, so they go in before it starts.
	if err := c.installCRDs(ctx, crds); err != nil {
		return err
	}
	c.launch(c.binaries.ControllerManager, controllerManagerFlags())
	return c.awaitControllers(ctx)
}

// Stop kills the programs and removes all that they stored.
func (c *ControlPlane) Stop() error {
	c.end(nil)
	c.running.Wait()
	return os.RemoveAll(c.dir)
}

// Dir is a private directory that Stop removes. Each program's log is in it.
func (c *ControlPlane) Dir() string { return c.dir }

// Kubeconfig is the path of an administrator's kubeconfig file.
func (c *ControlPlane) Kubeconfig() string { return filepath.Join(c.dir, kubeconfigFile) }

// CustomResources lists what the CRDs given to Start define.
func (c *ControlPlane) CustomResources() []schema.GroupVersionResource { return c.custom }
