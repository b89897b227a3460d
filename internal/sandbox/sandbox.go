// Package sandbox is a Kubernetes on loopback in which YTsaurus clusters seem to run, for tests, the
// benchmark and the demo.
//
// The control plane is real (package controlplane). The node is simulated (package node), and so is
// YTsaurus, one cluster to a namespace (package ytsim), which clients reach through package gateway.
package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"path/filepath"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"

	"github.com/sauropod-operator/sauropod/internal/sandbox/assets"
	"github.com/sauropod-operator/sauropod/internal/sandbox/controlplane"
	"github.com/sauropod-operator/sauropod/internal/sandbox/gateway"
	"github.com/sauropod-operator/sauropod/internal/sandbox/node"
)

// Options configure a sandbox. The zero value works.
type Options struct {
	// CRDs are YAML files to install before the controllers start.
	CRDs [][]byte
	// Delays default to node.FastDelays.
	Delays node.Delays
	// ClusterDomain ends the host names of pods, and defaults to cluster.local.
	ClusterDomain string
	// Log gets a line for each download, and the simulated node's troubles.
	Log io.Writer
}

// Sandbox has the methods of its three parts, and is safe for concurrent use.
type Sandbox struct {
	*controlplane.ControlPlane
	*node.Node
	*gateway.Gateway

	client  kubernetes.Interface
	kubectl string
	stops   []func() error
}

// Start returns a sandbox that is ready for pods. The context bounds the start only: call Stop to end it.
func Start(ctx context.Context, options Options) (*Sandbox, error) {
	if options.Log == nil {
		options.Log = io.Discard
	}
	s := &Sandbox{}
	if err := s.start(ctx, options); err != nil {
		return nil, errors.Join(err, s.Stop())
	}
	return s, nil
}

func (s *Sandbox) start(ctx context.Context, options Options) error {
	binaries, err := assets.Find(ctx, options.Log)
	if err != nil {
		return err
	}
	s.kubectl = binaries.Kubectl
	if s.ControlPlane, err = controlplane.Start(ctx, binaries, options.CRDs); err != nil {
		return err
	}
	s.stops = append(s.stops, s.ControlPlane.Stop)

	config := s.Config()
	config.UserAgent = "sandbox"
	config.ContentType = runtime.ContentTypeProtobuf
	if s.client, err = kubernetes.NewForConfig(config); err != nil {
		return err
	}
	s.Node, err = node.Start(ctx, node.Options{
		Client:        s.client,
		Dir:           filepath.Join(s.Dir(), "jobs"),
		ClusterDomain: cmp.Or(options.ClusterDomain, "cluster.local"),
		Delays:        cmp.Or(options.Delays, node.FastDelays()),
		Log:           slog.New(slog.NewTextHandler(options.Log, nil)),
	})
	if err != nil {
		return err
	}
	s.stops = append(s.stops, s.Node.Stop)

	if s.Gateway, err = gateway.Start(s.client, s.Node); err != nil {
		return err
	}
	s.stops = append(s.stops, s.Gateway.Stop)
	return nil
}

// Stop ends every process and removes every file of the sandbox.
func (s *Sandbox) Stop() error {
	var errs []error
	for _, stop := range slices.Backward(s.stops) {
		errs = append(errs, stop())
	}
	s.stops = nil
	return errors.Join(errs...)
}

// Client is an administrator's client.
func (s *Sandbox) Client() kubernetes.Interface { return s.client }

// Kubectl is the path of kubectl.
func (s *Sandbox) Kubectl() string { return s.kubectl }

// Forget deletes a finished test's namespace, with its simulated cluster and records. What could
// cause more work is gone on return; the rest follows, so do not use the name again.
func (s *Sandbox) Forget(ctx context.Context, namespace string) error {
	client, err := metadata.NewForConfig(s.Config())
	if err != nil {
		return err
	}
	s.Abandon(namespace)
	// From here on, no controller can create anything in it.
	if err := s.client.CoreV1().Namespaces().Delete(ctx, namespace, metav1.DeleteOptions{}); err != nil && !apierrors.IsNotFound(err) {
		return err
	}
	now := metav1.DeleteOptions{GracePeriodSeconds: new(int64(0)), PropagationPolicy: new(metav1.DeletePropagationBackground)}
	for _, resource := range append(slices.Clone(s.CustomResources()),
		appsv1.SchemeGroupVersion.WithResource("statefulsets"),
		appsv1.SchemeGroupVersion.WithResource("deployments"),
		appsv1.SchemeGroupVersion.WithResource("replicasets"),
		appsv1.SchemeGroupVersion.WithResource("daemonsets"),
		batchv1.SchemeGroupVersion.WithResource("jobs"),
		corev1.SchemeGroupVersion.WithResource("pods"),
		corev1.SchemeGroupVersion.WithResource("services"), // Their node ports are free for the next test.
	) {
		if err := client.Resource(resource).Namespace(namespace).DeleteCollection(ctx, now, metav1.ListOptions{}); err != nil {
			return fmt.Errorf("deleting the %s of %s: %w", resource.Resource, namespace, err)
		}
	}
	return nil
}
