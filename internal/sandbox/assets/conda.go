package assets

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

type condaForge struct{}

func (condaForge) String() string { return "conda-forge" }

func (condaForge) fetch(ctx context.Context, bin, scratch string) error {
	client, err := condaClient()
	if err != nil {
		return err
	}
	prefix := filepath.Join(scratch, "env")
	output, err := exec.CommandContext(ctx, client, "create", "--yes", "--quiet", "--prefix", prefix,
		"--override-channels", "--channel", "conda-forge",
		"kubernetes-server="+kubernetesVersion, "kubernetes-client="+kubernetesVersion, "etcd="+etcdVersion,
	).CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", client, err, output)
	}
	// The programs need nothing else of the environment.
	for _, program := range programs {
		if err := os.Rename(filepath.Join(prefix, "bin", program), filepath.Join(bin, program)); err != nil {
			return err
		}
	}
	return nil
}

func condaClient() (string, error) {
	for _, name := range []string{"micromamba", "mamba", "conda"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("none of micromamba, mamba and conda is in PATH")
}
