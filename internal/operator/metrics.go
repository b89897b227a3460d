package operator

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	runtimemetrics "sigs.k8s.io/controller-runtime/pkg/metrics"
)

// serveMetrics stands in for the manager's own server, which knows only the one registry of the process.
// The port is free again when the context ends.
func serveMetrics(ctx context.Context, mgr manager.Manager, address string, clusters prometheus.Collector) error {
	if address == "" || address == "0" {
		return nil
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("serving metrics: %w", err)
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	mgr.GetLogger().Info("Serving metrics", "address", listener.Addr().String())

	own := prometheus.NewRegistry()
	own.MustRegister(clusters)
	mux := http.NewServeMux()
	mux.Handle("/metrics", promhttp.HandlerFor(prometheus.Gatherers{runtimemetrics.Registry, own}, promhttp.HandlerOpts{}))
	return mgr.Add(&manager.Server{Name: "metrics", Listener: listener, Server: &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}})
}
