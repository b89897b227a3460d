package ytconfig

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	"github.com/sauropod-operator/sauropod/internal/component"
	"github.com/sauropod-operator/sauropod/internal/configtree"
	"github.com/sauropod-operator/sauropod/internal/cypress"
)

const recordings = "../../../shared/compat/reference"

// recordedDifferences lists where we depart from the upstream operator on purpose, as YSON to merge into its files.
var recordedDifferences = map[string]string{
	// Upstream gives the CHYT HTTPS server the port of the HTTP one.
	"04-tls-mixed/yt-http-proxy-config/ytserver-http-proxy.yson": "{chyt_https_server={port=8444}}",
}

func TestRecordings(t *testing.T) {
	directories, err := os.ReadDir(recordings)
	if err != nil {
		t.Skipf("no recordings of the upstream operator: %v", err)
	}
	for _, directory := range directories {
		t.Run(directory.Name(), func(t *testing.T) {
			r := loadRecording(t, directory.Name())
			rendered := map[string]bool{}
			for _, group := range r.generator.groups {
				configMaps, err := r.generator.ConfigMaps(group)
				if err != nil {
					t.Fatal(err)
				}
				for _, configMap := range configMaps {
					rendered[configMap.Name] = true
					r.compare(t, configMap.Name, configMap.Files)
				}
				r.comparePatch(t, group)
			}
			for name := range r.configMaps {
				if stem, _, isJob := strings.Cut(name, "-init-job-"); isJob {
					r.compareJob(t, name, stem)
				} else if strings.HasPrefix(name, "yt-") && strings.HasSuffix(name, "-config") && !rendered[name] {
					t.Errorf("ConfigMap %s is not rendered", name)
				}
			}
		})
	}
}

type recording struct {
	name       string
	generator  *Generator
	configMaps map[string]map[string]string
}

func loadRecording(t *testing.T, name string) recording {
	r := recording{name: name, configMaps: map[string]map[string]string{}}
	for _, configMap := range loadObjects[corev1.ConfigMap](t, name, "ConfigMap") {
		r.configMaps[configMap.Name] = configMap.Data
	}
	cluster := &loadObjects[ytv1.Ytsaurus](t, name, "Ytsaurus")[0]
	overrides, err := ParseOverrides(r.configMaps[ptr.Deref(cluster.Spec.ConfigOverrides, corev1.LocalObjectReference{}).Name])
	if err != nil {
		t.Fatal(err)
	}
	r.generator = New(component.ClusterOf(cluster, "cluster.local"), &cluster.Spec, overrides)
	if unknown := r.generator.UnknownOverrides(); len(unknown) > 0 {
		t.Errorf("unknown overrides: %v", unknown)
	}
	return r
}

func loadObjects[T any](t *testing.T, recording, kind string) []T {
	names, err := filepath.Glob(filepath.Join(recordings, recording, kind+".*.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	objects := make([]T, len(names))
	for i, name := range names {
		data, err := os.ReadFile(name)
		if err == nil {
			err = yaml.Unmarshal(data, &objects[i])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return objects
}

func (r recording) compare(t *testing.T, configMap string, files map[string]string) {
	want, got := map[string]any{}, map[string]any{}
	for name, text := range r.configMaps[configMap] {
		if path.Ext(name) != ".sh" {
			difference := cmp.Or(recordedDifferences[path.Join(r.name, configMap, name)], "{}")
			want[name] = configtree.Merge(parse(t, name, text), parse(t, "difference.yson", difference))
		}
	}
	for name, text := range files {
		got[name] = parse(t, name, text)
	}
	if !reflect.DeepEqual(want, got) {
		t.Errorf("%s (-recorded +rendered):\n%s", configMap, gocmp.Diff(want, got))
	}
}

func (r recording) compareJob(t *testing.T, configMap, stem string) {
	// The operator's own client is no group, and its Job is like the masters'.
	id, ok := r.generator.cluster.GroupOf(r.generator.cluster.Name + "-" + stem)
	if !ok {
		id = component.Master.Default()
	}
	files, err := r.generator.JobFiles(groupOf(t, r.generator, id))
	if err != nil {
		t.Fatal(err)
	}
	// Upstream gives each Job only the files that it reads.
	maps.DeleteFunc(files, func(name, _ string) bool { return r.configMaps[configMap][name] == "" })
	r.compare(t, configMap, files)
}

func (r recording) comparePatch(t *testing.T, group component.Group) {
	text, err := r.generator.CypressPatch(group)
	if err != nil {
		t.Fatal(err)
	}
	got := parsePatch(t, text)
	if group.Kind == component.YQLAgent {
		got = cypress.Merge(YQLAgentPatch(r.generator.addresses(group).Addresses), got)
	}
	recorded := r.configMaps["yt-cypress-patch"+r.generator.cluster.Suffix()]
	want := parsePatch(t, recorded[patchKey(group.ID)])
	if group.ID == component.Master.Default() {
		got = cypress.Merge(got, PublishPatch(r.generator.cluster.Name))
		want = cypress.Merge(want, parsePatch(t, recorded[clientPatchKey]))
	}
	if diff := gocmp.Diff(want.Steps(), got.Steps()); diff != "" {
		t.Errorf("patch of %s (-recorded +rendered):\n%s", group.ID, diff)
	}
}
