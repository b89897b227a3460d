package assets

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

const (
	kubectlPath = "/k8s/v1.34.3/bin/linux/amd64/kubectl"
	etcdRelease = "/etcd/v3.4.16/"
	etcdArchive = "etcd-v3.4.16-linux-amd64.tar.gz"
)

// bareMachine hides the machine's programs and cache, and returns the only directory in PATH.
func bareMachine(t *testing.T) string {
	t.Helper()
	path := t.TempDir()
	t.Setenv("PATH", path)
	t.Setenv("KUBEBUILDER_ASSETS", "")
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	return path
}

func install(t *testing.T, dir, name, content string) {
	t.Helper()
	if err := writeExecutable(filepath.Join(dir, name), strings.NewReader(content)); err != nil {
		t.Fatal(err)
	}
}

func published(t *testing.T) map[string]string {
	t.Helper()
	files := map[string]string{}
	for _, program := range kubernetesPrograms {
		path := "/k8s/v1.34.3/bin/linux/amd64/" + program
		files[path] = program
		files[path+".sha256"] = fmt.Sprintf("%x", sha256.Sum256([]byte(program)))
	}
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	entries := tar.NewWriter(zipped)
	for _, name := range []string{"etcdctl", "etcd"} {
		headerErr := entries.WriteHeader(&tar.Header{Name: "etcd-v3.4.16-linux-amd64/" + name, Size: int64(len(name))})
		if _, err := io.WriteString(entries, name); errors.Join(headerErr, err) != nil {
			t.Fatal(headerErr, err)
		}
	}
	if err := errors.Join(entries.Close(), zipped.Close()); err != nil {
		t.Fatal(err)
	}
	files[etcdRelease+etcdArchive] = archive.String()
	files[etcdRelease+"SHA256SUMS"] = fmt.Sprintf("00  other.zip\n%x  %s\n", sha256.Sum256(archive.Bytes()), etcdArchive)
	return files
}

func serve(t *testing.T, files map[string]string) (releases, *atomic.Int64) {
	t.Helper()
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		content, ok := files[r.URL.Path]
		if !ok {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, content)
	}))
	t.Cleanup(server.Close)
	return releases{kubernetesURL: server.URL + "/k8s", etcdURL: server.URL + "/etcd", os: "linux", arch: "amd64"}, &requests
}

// expectPrograms checks that each file holds the name of the program that it stands for.
func expectPrograms(t *testing.T, found Binaries, err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
		return
	}
	for want, path := range map[string]string{
		"etcd": found.Etcd, "kube-apiserver": found.APIServer, "kube-controller-manager": found.ControllerManager, "kubectl": found.Kubectl,
	} {
		if got, err := os.ReadFile(path); string(got) != want {
			t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
		}
	}
}

func TestInstalledProgramsComeFirst(t *testing.T) {
	path, bundle := bareMachine(t), t.TempDir()
	t.Setenv("KUBEBUILDER_ASSETS", bundle)
	for _, program := range []string{"etcd", "kube-apiserver", "kubectl"} {
		install(t, bundle, program, program)
	}
	install(t, path, "kubectl", "shadowed")
	install(t, path, "kube-controller-manager", "kube-controller-manager")

	found, err := find(t.Context(), io.Discard)
	expectPrograms(t, found, err)
}

func TestCondaForgeComesBeforeTheReleases(t *testing.T) {
	install(t, bareMachine(t), "mamba", `#!/bin/sh
case "$*" in *"--override-channels --channel conda-forge kubernetes-server=1.34.3 "*) ;; *) exit 1 ;; esac
/bin/mkdir -p "$5/bin" && cd "$5/bin" || exit
for name in etcd kube-apiserver kube-controller-manager kubectl; do printf %s $name >$name; /bin/chmod +x $name; done
`)
	mirror, requests := serve(t, nil)
	found, err := find(t.Context(), io.Discard, condaForge{}, mirror)
	expectPrograms(t, found, err)
	if requests.Load() != 0 {
		t.Error("the releases were asked too")
	}
}

func TestConcurrentCallersDownloadOnce(t *testing.T) {
	install(t, bareMachine(t), "conda", "#!/bin/sh\nexit 1\n")
	files := published(t)
	mirror, requests := serve(t, files)
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			found, err := find(t.Context(), io.Discard, condaForge{}, mirror)
			expectPrograms(t, found, err)
		})
	}
	callers.Wait()
	if got := requests.Load(); got != int64(len(files)) {
		t.Errorf("%d requests for %d files", got, len(files))
	}
}

func TestBadDownloadLeavesNothingBehind(t *testing.T) {
	for name, tc := range map[string]struct {
		spoil func(files map[string]string)
		want  string
	}{
		"altered program":  {func(files map[string]string) { files[kubectlPath] += "!" }, "kubectl has the SHA-256 checksum"},
		"altered archive":  {func(files map[string]string) { files[etcdRelease+etcdArchive] += "!" }, "tar.gz has the SHA-256 checksum"},
		"unlisted archive": {func(files map[string]string) { files[etcdRelease+"SHA256SUMS"] = "00  other.zip\n" }, "no checksum for"},
		"missing checksum": {func(files map[string]string) { delete(files, kubectlPath+".sha256") }, "404"},
	} {
		t.Run(name, func(t *testing.T) {
			bareMachine(t)
			files := published(t)
			tc.spoil(files)
			mirror, _ := serve(t, files)
			if _, err := find(t.Context(), io.Discard, mirror); err == nil || !strings.Contains(err.Error(), tc.want) {
				t.Fatalf("got %v, want an error with %q", err, tc.want)
			}
			root, _ := os.UserCacheDir()
			if left, _ := filepath.Glob(filepath.Join(root, "sauropod", "*", "*")); len(left) > 0 {
				t.Errorf("left behind: %v", left)
			}

			mirror, _ = serve(t, published(t))
			found, err := find(t.Context(), io.Discard, mirror)
			expectPrograms(t, found, err)
		})
	}
}
