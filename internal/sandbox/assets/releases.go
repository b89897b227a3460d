package assets

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
)

// releases downloads what the Kubernetes and etcd projects publish.
type releases struct {
	kubernetesURL string
	etcdURL       string
	os, arch      string
}

var officialReleases = releases{
	kubernetesURL: "https://dl.k8s.io/release",
	etcdURL:       "https://github.com/etcd-io/etcd/releases/download",
	os:            runtime.GOOS,
	arch:          runtime.GOARCH,
}

func (releases) String() string { return "the official releases" }

func (r releases) fetch(ctx context.Context, bin, scratch string) error {
	if r.os != "linux" {
		return fmt.Errorf("there is no release of kube-apiserver for %s", r.os)
	}
	for _, program := range kubernetesPrograms {
		url := fmt.Sprintf("%s/v%s/bin/linux/%s/%s", r.kubernetesURL, kubernetesVersion, r.arch, program)
		if err := download(ctx, url, url+".sha256", filepath.Join(bin, program)); err != nil {
			return err
		}
	}
	release := fmt.Sprintf("%s/v%s/", r.etcdURL, etcdVersion)
	name := fmt.Sprintf("etcd-v%s-linux-%s", etcdVersion, r.arch)
	archive := filepath.Join(scratch, "etcd.tar.gz")
	if err := download(ctx, release+name+".tar.gz", release+"SHA256SUMS", archive); err != nil {
		return err
	}
	return extract(archive, path.Join(name, etcd), filepath.Join(bin, etcd))
}

func download(ctx context.Context, url, checksumsURL, target string) error {
	want, err := publishedChecksum(ctx, checksumsURL, path.Base(url))
	if err != nil {
		return err
	}
	body, err := get(ctx, url)
	if err != nil {
		return err
	}
	defer body.Close()
	hash := sha256.New()
	if err := writeExecutable(target, io.TeeReader(body, hash)); err != nil {
		return fmt.Errorf("downloading %s: %w", url, err)
	}
	if got := hex.EncodeToString(hash.Sum(nil)); got != want {
		return fmt.Errorf("%s has the SHA-256 checksum %s, but %q was published", url, got, want)
	}
	return nil
}

// publishedChecksum reads a lone checksum, as Kubernetes publishes, or a list in sha256sum's format, as etcd does.
func publishedChecksum(ctx context.Context, url, file string) (string, error) {
	body, err := get(ctx, url)
	if err != nil {
		return "", err
	}
	defer body.Close()
	list, err := io.ReadAll(io.LimitReader(body, 1<<20))
	if err != nil {
		return "", fmt.Errorf("downloading %s: %w", url, err)
	}
	for line := range strings.Lines(string(list)) {
		if fields := strings.Fields(line); len(fields) == 1 || len(fields) == 2 && fields[1] == file {
			return fields[0], nil
		}
	}
	return "", fmt.Errorf("%s has no checksum for %s", url, file)
}

func get(ctx context.Context, url string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, errors.Join(fmt.Errorf("%s: %s", url, response.Status), response.Body.Close())
	}
	return response.Body, nil
}

func extract(archive, member, target string) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	for entries := tar.NewReader(unzipped); ; {
		header, err := entries.Next()
		if err != nil {
			return fmt.Errorf("looking for %s in the archive: %w", member, err)
		}
		if header.Name == member {
			return writeExecutable(target, entries)
		}
	}
}

func writeExecutable(target string, content io.Reader) error {
	file, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o700)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
