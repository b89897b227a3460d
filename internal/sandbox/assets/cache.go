package assets

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// A cache is a directory that appears by one rename, with every program in it.
type cache string

func (c cache) get(ctx context.Context, progress io.Writer, sources []source) (Binaries, error) {
	cached := inDirectory(string(c))
	if found, err := locate(cached); err == nil {
		return found, nil
	}
	lock, err := c.lock(ctx)
	if err != nil {
		return Binaries{}, err
	}
	defer lock.Close()
	if found, err := locate(cached); err == nil {
		return found, nil // Another process filled it while we waited.
	}

	var failures []error
	for _, from := range sources {
		fmt.Fprintf(progress, "Fetching Kubernetes %s and etcd %s from %s into %s\n", kubernetesVersion, etcdVersion, from, c)
		err := c.fill(ctx, from)
		if err == nil {
			return locate(cached)
		}
		if ctx.Err() != nil {
			return Binaries{}, ctx.Err()
		}
		failures = append(failures, fmt.Errorf("%s: %w", from, err))
	}
	return Binaries{}, errors.Join(failures...)
}

// lock keeps other processes out until the file is closed or this process dies.
func (c cache) lock(ctx context.Context) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(string(c)), 0o750); err != nil {
		return nil, err
	}
	file, err := os.Create(string(c) + ".lock")
	if err != nil {
		return nil, err
	}
	err = wait.PollUntilContextCancel(ctx, 50*time.Millisecond, true, func(context.Context) (bool, error) {
		err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if errors.Is(err, syscall.EWOULDBLOCK) {
			return false, nil
		}
		return true, err
	})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("locking %s: %w", file.Name(), err), file.Close())
	}
	return file, nil
}

func (c cache) fill(ctx context.Context, from source) error {
	scratch := string(c) + ".partial"
	bin := filepath.Join(scratch, "bin")
	// A killed process may have left its work behind.
	if err := errors.Join(os.RemoveAll(scratch), os.MkdirAll(bin, 0o750)); err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	if err := from.fetch(ctx, bin, scratch); err != nil {
		return err
	}
	if _, err := locate(inDirectory(bin)); err != nil {
		return err
	}
	if err := os.RemoveAll(string(c)); err != nil {
		return err
	}
	return os.Rename(bin, string(c))
}
