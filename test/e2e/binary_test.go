package e2e

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"syscall"
	"testing"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	h "github.com/sauropod-operator/sauropod/test/harness"
)

func TestTheBinaryStartsAClusterAndEndsCleanly(t *testing.T) {
	for _, route := range []string{"YTOP_PROXY", "HTTP_PROXY"} {
		t.Run(route, func(t *testing.T) {
			c := h.Bare(t)
			env := []string{"ENABLE_WEBHOOKS=true"}
			if route == "YTOP_PROXY" {
				address, err := h.Sandbox.DirectAddress(c.Namespace)
				c.Must(err)
				// Loopback is never proxied, so this proxy gets only the calls that ignore YTOP_PROXY.
				refusing := refusingProxy(t)
				env = append(env, "YTOP_PROXY="+address, "HTTP_PROXY="+refusing, "HTTPS_PROXY="+refusing)
			}
			process := c.StartProcess(env)
			c.Deploy(h.Example(t))
			c.AwaitState(ytv1.StateRunning)
			c.ExpectSafe()

			c.Mark()
			h.Equal(c, "the exit code after SIGTERM", 0, process.End(syscall.SIGTERM).ExitCode())
			if strings.Contains(process.Log(), "panic") {
				t.Error("the operator panicked")
			}
			c.ExpectRestarted()
		})
	}
}

func refusingProxy(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("a call went to %s, not to YTOP_PROXY", r.Host)
		w.WriteHeader(http.StatusBadGateway)
	}))
	t.Cleanup(server.Close)
	return server.URL
}
