package controlplane

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/sauropod-operator/sauropod/internal/sandbox/child"
)

// errPortTaken means that someone took a port between our choosing it and the program's start.
var errPortTaken = errors.New("address already in use")

func (c *ControlPlane) launch(path string, flags []string) {
	c.running.Go(func() { c.end(c.run(path, flags)) })
}

// run returns the reason why a program ended.
func (c *ControlPlane) run(path string, flags []string) error {
	name := filepath.Base(path)
	log, err := os.Create(filepath.Join(c.dir, name+".log"))
	if err != nil {
		return err
	}
	defer log.Close()

	cmd := child.Command(c.lifetime, path, flags...)
	cmd.Dir = c.dir
	cmd.Stdout, cmd.Stderr = log, log
	// Nothing is inherited, since proxy and ETCD_ variables would redirect the programs.
	cmd.Env = []string{"GOGC=300", "GOMEMLIMIT=2GiB", "ETCD_UNSUPPORTED_ARCH=" + runtime.GOARCH}
	exit := child.Run(cmd)

	output, err := os.ReadFile(log.Name())
	if err != nil {
		return err
	}
	tail := string(output[max(0, len(output)-2000):])
	if strings.Contains(tail, errPortTaken.Error()) {
		return errPortTaken
	}
	return errors.Join(fmt.Errorf("%s ended; the end of its log:\n%s", name, tail), exit)
}

// await repeats a check until it passes, a program ends, or the context does.
func (c *ControlPlane) await(ctx context.Context, what string, check func(context.Context) error) error {
	var last error
	err := wait.PollUntilContextCancel(ctx, 40*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
		defer cancel()
		last = check(ctx)
		return last == nil, context.Cause(c.lifetime)
	})
	if err != nil {
		return errors.Join(fmt.Errorf("waiting for %s: %w", what, err), last)
	}
	return nil
}

func listening(port string) func(context.Context) error {
	return func(ctx context.Context) error {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", "127.0.0.1:"+port)
		if err != nil {
			return err
		}
		return conn.Close()
	}
}

func freePorts(count int) ([]string, error) {
	var ports []string
	for range count {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			return nil, err
		}
		defer listener.Close() // Held to the end, so that the ports differ.
		ports = append(ports, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports, nil
}
