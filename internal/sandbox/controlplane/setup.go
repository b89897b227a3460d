package controlplane

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsclient "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/discovery"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
)

func (c *ControlPlane) awaitAPIServer(ctx context.Context) error {
	core, err := corev1client.NewForConfig(c.Config())
	if err != nil {
		return err
	}
	return c.await(ctx, "the API server", func(ctx context.Context) error {
		if err := core.RESTClient().Get().AbsPath("/readyz").MaxRetries(0).Do(ctx).Error(); err != nil {
			return err
		}
		_, err := core.Namespaces().Get(ctx, metav1.NamespaceDefault, metav1.GetOptions{})
		return err
	})
}

func (c *ControlPlane) installCRDs(ctx context.Context, files [][]byte) error {
	client, err := apiextensionsclient.NewForConfig(c.Config())
	if err != nil {
		return err
	}
	for _, file := range files {
		for documents := yaml.NewYAMLToJSONDecoder(bytes.NewReader(file)); ; {
			var crd *apiextensionsv1.CustomResourceDefinition
			if err := documents.Decode(&crd); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return fmt.Errorf("reading a CRD: %w", err)
			}
			if crd == nil {
				continue
			}
			if _, err := client.ApiextensionsV1().CustomResourceDefinitions().Create(ctx, crd, metav1.CreateOptions{}); err != nil {
				return fmt.Errorf("installing the CRD %q: %w", crd.Name, err)
			}
			if err := c.await(ctx, crd.Name, c.discover(client.Discovery(), crd.Name)); err != nil {
				return err
			}
		}
	}
	return nil
}

// discover looks for a CRD's resource as the garbage collector will, and notes it down.
func (c *ControlPlane) discover(client discovery.DiscoveryInterface, crdName string) func(context.Context) error {
	return func(context.Context) error {
		lists, err := client.ServerPreferredResources()
		if err != nil {
			return err
		}
		resources, err := discovery.GroupVersionResources(lists)
		if err != nil {
			return err
		}
		for resource := range resources {
			if resource.GroupResource().String() == crdName {
				c.custom = append(c.custom, resource)
				return nil
			}
		}
		return errors.New("it is not served yet")
	}
}

// awaitControllers leaves garbage and waits for it to go, since the collector is the last to be ready.
func (c *ControlPlane) awaitControllers(ctx context.Context) error {
	core, err := corev1client.NewForConfig(c.Config())
	if err != nil {
		return err
	}
	configMaps := core.ConfigMaps(metav1.NamespaceDefault)
	garbage := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Name:            "garbage",
		OwnerReferences: []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: "absent", UID: uuid.NewUUID()}},
	}}
	if _, err := configMaps.Create(ctx, garbage, metav1.CreateOptions{}); err != nil {
		return err
	}
	return c.await(ctx, "the controller manager", func(ctx context.Context) error {
		_, err := configMaps.Get(ctx, garbage.Name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			return nil
		}
		return errors.Join(errors.New("the garbage collector is not at work yet"), err)
	})
}
