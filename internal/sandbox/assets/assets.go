// Package assets finds the programs of a Kubernetes control plane, and fetches them into a cache
// when the machine has none.
package assets

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// The versions that are fetched. Programs that are already on the machine are used as they are.
const (
	kubernetesVersion = "1.34.3"
	etcdVersion       = "3.4.16"
)

const etcd = "etcd"

var (
	kubernetesPrograms = []string{"kube-apiserver", "kube-controller-manager", "kubectl"}
	programs           = append([]string{etcd}, kubernetesPrograms...)
)

// Binaries holds the absolute path of each program.
type Binaries struct {
	Etcd              string
	APIServer         string
	ControllerManager string
	Kubectl           string
}

// Find looks in KUBEBUILDER_ASSETS and PATH, then in the user's cache. It fills an empty cache from
// conda-forge or, failing that, from the official releases, and reports this to progress.
func Find(ctx context.Context, progress io.Writer) (Binaries, error) {
	return find(ctx, progress, condaForge{}, officialReleases)
}

// A source puts all programs into the directory bin, and may use scratch as it likes.
type source interface {
	fmt.Stringer
	fetch(ctx context.Context, bin, scratch string) error
}

func find(ctx context.Context, progress io.Writer, sources ...source) (Binaries, error) {
	if found, err := locate(installed); err == nil {
		return found, nil
	}
	root, err := os.UserCacheDir()
	if err != nil {
		return Binaries{}, fmt.Errorf("no cache for the control plane's programs: %w", err)
	}
	name := fmt.Sprintf("kubernetes-%s-etcd-%s-%s-%s", kubernetesVersion, etcdVersion, runtime.GOOS, runtime.GOARCH)
	found, err := cache(filepath.Join(root, "sauropod", name)).get(ctx, progress, sources)
	if err != nil {
		return Binaries{}, fmt.Errorf("cannot get %v; put them in a directory and name it in KUBEBUILDER_ASSETS:\n%w", programs, err)
	}
	return found, nil
}

// installed falls back to PATH for each program, since envtest's bundles lack the controller manager.
func installed(program string) (string, error) {
	if dir := os.Getenv("KUBEBUILDER_ASSETS"); dir != "" {
		if path, err := inDirectory(dir)(program); err == nil {
			return path, nil
		}
	}
	return exec.LookPath(program)
}

func inDirectory(dir string) func(string) (string, error) {
	return func(program string) (string, error) {
		path, err := filepath.Abs(filepath.Join(dir, program))
		if err != nil {
			return "", err
		}
		return exec.LookPath(path)
	}
}

func locate(lookUp func(program string) (string, error)) (Binaries, error) {
	paths := make([]string, len(programs))
	errs := make([]error, len(programs))
	for i, program := range programs {
		paths[i], errs[i] = lookUp(program)
	}
	return Binaries{Etcd: paths[0], APIServer: paths[1], ControllerManager: paths[2], Kubectl: paths[3]}, errors.Join(errs...)
}
