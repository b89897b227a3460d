package sandbox_test

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/sauropod-operator/sauropod/internal/sandbox"
	"github.com/sauropod-operator/sauropod/internal/sandbox/node"
)

const image = "ghcr.io/ytsaurus/ytsaurus:stable-25.2.2"

var box *sandbox.Sandbox

func TestMain(m *testing.M) {
	flag.Parse()
	if testing.Short() {
		m.Run()
		return
	}
	var err error
	if box, err = sandbox.Start(context.Background(), sandbox.Options{Log: os.Stderr}); err != nil {
		log.Fatal(err)
	}
	m.Run()
	if err := box.Stop(); err != nil {
		log.Fatal(err)
	}
}

// fixture is one test's namespace.
type fixture struct {
	testing.TB
	ns   string
	core corev1client.CoreV1Interface
}

func newFixture(t testing.TB) fixture {
	t.Helper()
	if testing.Short() {
		t.Skip("needs a control plane")
	}
	if test, ok := t.(*testing.T); ok {
		test.Parallel()
	}
	f := fixture{TB: t, core: box.Client().CoreV1()}
	namespace, err := f.core.Namespaces().Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}, metav1.CreateOptions{})
	f.check(err)
	f.ns = namespace.Name
	t.Cleanup(func() { f.check(box.Forget(context.Background(), f.ns)) })
	return f
}

func (f fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func parse[T any](f fixture, text string) *T {
	f.Helper()
	var object T
	f.check(yaml.UnmarshalStrict([]byte(text), &object))
	return &object
}

func create[T any](f fixture, send func(context.Context, *T, metav1.CreateOptions) (*T, error), text string) {
	f.Helper()
	_, err := send(f.Context(), parse[T](f, text), metav1.CreateOptions{})
	f.check(err)
}

// await reads an object until it exists and passes the check.
func await[T any](f fixture, get func(context.Context, string, metav1.GetOptions) (*T, error), name string, passes func(*T) bool) *T {
	f.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(25 * time.Millisecond) {
		object, err := get(f.Context(), name, metav1.GetOptions{})
		if err == nil && passes(object) {
			return object
		}
		if time.Now().After(deadline) {
			text, _ := yaml.Marshal(object)
			f.Fatalf("gave up on %s (%v):\n%s", name, err, text)
		}
	}
}

func (f fixture) eventually(what string, holds func() bool) {
	f.Helper()
	await(f, func(context.Context, string, metav1.GetOptions) (*bool, error) { return new(holds()), nil }, what, func(held *bool) bool { return *held })
}

func (f fixture) pod(name string, passes func(*corev1.Pod) bool) *corev1.Pod {
	f.Helper()
	return await(f, f.core.Pods(f.ns).Get, name, passes)
}

func ready(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

func replaced(old *corev1.Pod, passes func(*corev1.Pod) bool) func(*corev1.Pod) bool {
	return func(pod *corev1.Pod) bool { return pod.UID != old.UID && passes(pod) }
}

func waitingFor(reason, message string) func(*corev1.Pod) bool {
	return func(pod *corev1.Pod) bool {
		return !ready(pod) && slices.ContainsFunc(slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses), func(c corev1.ContainerStatus) bool {
			return c.State.Waiting != nil && c.State.Waiting.Reason == reason && strings.Contains(c.State.Waiting.Message, message)
		})
	}
}

func (f fixture) deletePod(name string) {
	f.Helper()
	f.check(f.core.Pods(f.ns).Delete(f.Context(), name, metav1.DeleteOptions{}))
}

// stopOf waits until a pod's process has stopped.
func (f fixture) stopOf(pod *corev1.Pod) (stop node.PodEvent) {
	f.Helper()
	f.eventually("the stop of "+pod.Name, func() bool {
		for _, stop = range box.History(f.ns) {
			if stop.UID == pod.UID && stop.Kind == node.Stopped {
				return true
			}
		}
		return false
	})
	return stop
}

func (f fixture) patchSet(name, patch string) {
	f.Helper()
	json, err := yaml.YAMLToJSON([]byte(patch))
	f.check(err)
	_, err = box.Client().AppsV1().StatefulSets(f.ns).Patch(f.Context(), name, types.StrategicMergePatchType, json, metav1.PatchOptions{})
	f.check(err)
}

// servers creates a StatefulSet of one of YTsaurus's programs, shaped as an operator would, but not its config.
func (f fixture) servers(name, program string, replicas int, edits ...func(*appsv1.StatefulSet)) {
	f.Helper()
	set := parse[appsv1.StatefulSet](f, fmt.Sprintf(`
metadata: {name: %[1]s}
spec:
  replicas: %[3]d
  serviceName: %[1]s
  podManagementPolicy: Parallel
  updateStrategy: {type: OnDelete}
  selector: {matchLabels: {app: %[1]s}}
  template:
    metadata: {labels: {app: %[1]s}}
    spec:
      initContainers: [{name: prepare, image: "%[4]s"}]
      containers:
      - name: ytserver
        image: "%[4]s"
        command: [/usr/bin/ytserver-%[2]s, --config, /config/server.yson]
        volumeMounts: [{name: template, mountPath: /config_template}]
      volumes: [{name: template, configMap: {name: config}}]
`, name, program, replicas, image))
	for _, edit := range edits {
		edit(set)
	}
	_, err := box.Client().AppsV1().StatefulSets(f.ns).Create(f.Context(), set, metav1.CreateOptions{})
	f.check(err)
}

func (f fixture) withClaim(spec string) func(*appsv1.StatefulSet) {
	return func(set *appsv1.StatefulSet) {
		set.Spec.VolumeClaimTemplates = append(set.Spec.VolumeClaimTemplates, *parse[corev1.PersistentVolumeClaim](f,
			"metadata: {name: data}\nspec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, "+spec+"}"))
	}
}

// config creates the one config that serves every program, in a cluster whose only master is ms-0.
func (f fixture) config() {
	f.Helper()
	cell := fmt.Sprintf(`{cell_id="65726e65-ad6b7562-10259-79747361"; addresses=["ms-0.ms.%s.svc.cluster.local:9010"]}`, f.ns)
	create(f, f.core.ConfigMaps(f.ns).Create, fmt.Sprintf(`
metadata: {name: config}
data:
  server.yson: '{rpc_port=9010; port=80; role=default; primary_master=%[1]s; cluster_connection={primary_master=%[1]s}}'
  client.yson: '{driver={api_version=4; primary_master=%[1]s}}'
`, cell))
}

// cluster starts the smallest YTsaurus that answers.
func (f fixture) cluster() {
	f.Helper()
	f.config()
	f.servers("ms", "master", 1, f.withClaim(""))
	f.pod("ms-0", ready)
}
