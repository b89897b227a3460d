package e2e

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	h "github.com/sauropod-operator/sauropod/test/harness"
)

func TestOverridesReachTheirGroupsAndAreWatched(t *testing.T) {
	c := h.Namespace(t)
	c.Deploy(h.Example(t), c.Overrides(map[string]string{"ytserver-rpc-proxy.yson": "{note=first_value}"}))
	c.AwaitState(ytv1.StateRunning)
	h.Equal(c, "the override in the first config", true, strings.Contains(c.Config("rp-0"), "first_value"))

	// Only the ConfigMap changes from here on.
	for _, step := range []struct {
		data                map[string]string
		workload, has, lost string
	}{
		{map[string]string{"ytserver-rpc-proxy.yson": "{note=second_value}"}, "rp", "second_value", "first_value"},
		{nil, "rp", "", "second_value"},
		{map[string]string{"yt-exec-node-test-config--ytserver-exec-node.yson": "{note=third_value}"}, "end-test", "third_value", "second_value"},
	} {
		c.Mark()
		c.Overrides(step.data)
		c.Eventually("an update of "+step.workload, func() bool { return len(c.Replaced()) == 2 })
		c.AwaitState(ytv1.StateRunning)
		c.ExpectRestarted(step.workload)
		c.ExpectSafe()
		if config := c.Config(step.workload + "-0"); !strings.Contains(config, step.has) || strings.Contains(config, step.lost) {
			t.Errorf("want %q and not %q in:\n%s", step.has, step.lost, config)
		}
	}
}

func TestAMissingInputStallsUpdatesButNotScaling(t *testing.T) {
	for _, tc := range []struct {
		field, name string
		refer       func(*spec, *corev1.LocalObjectReference)
		supply      func(*h.Cluster)
	}{
		{
			"spec.configOverrides", "overrides",
			func(s *spec, name *corev1.LocalObjectReference) { s.ConfigOverrides = name },
			func(c *h.Cluster) { c.Overrides(nil) },
		},
		{
			"spec.rpcProxies[0].transport.tlsSecret", "rpc-cert",
			func(s *spec, name *corev1.LocalObjectReference) { s.RPCProxies[0].Transport.TLSSecret = name },
			func(c *h.Cluster) { c.Create(tlsSecret("rpc-cert")) },
		},
	} {
		t.Run(tc.field, func(t *testing.T) {
			c := h.Running(t)
			c.Edit(func(s *spec) {
				tc.refer(s, &corev1.LocalObjectReference{Name: tc.name})
				s.RPCProxies[0].Image = h.Patch
			})
			c.AwaitStalled("InvalidInput", tc.field, tc.name)
			c.Edit(func(s *spec) { s.RPCProxies[0].InstanceCount, s.ExecNodes[1].InstanceCount = 3, 1 })
			awaitReadyPods(c, ytv1.StateUpdateBlocked, "RpcProxy/default", 3)
			awaitReadyPods(c, ytv1.StateUpdateBlocked, "ExecNode/test", 1)
			c.AwaitStalled("InvalidInput", tc.field, tc.name)
			expectImage(c, h.Old, "rp")
			c.ExpectRestarted("end-test-1")
			c.ExpectSafe()

			c.Mark()
			tc.supply(c)
			c.AwaitState(ytv1.StateRunning)
			c.ExpectRestarted("rp")
			expectImage(c, h.Patch, "rp")
		})
	}
}

func TestAGlobalCypressPatchAppliesAtOnceAndAGroupsWithItsUpdate(t *testing.T) {
	c := h.Namespace(t)
	patches := func(global, group string) func(*spec) {
		const patch = `{"//home"=[{op=replace; path="/@%s"; value=%s}]}`
		return c.Overrides(map[string]string{
			"cypress-patch.yson":              fmt.Sprintf(patch, "global", global),
			"yt-rpc-proxy-cypress-patch.yson": fmt.Sprintf(patch, "group", group),
		})
	}
	attribute := func(name string) string {
		value, err := c.YT().Get("//home/@" + name)
		c.Must(err)
		return fmt.Sprint(value)
	}
	c.Deploy(h.Example(t), h.Nothing, patches("one", "one"))
	c.AwaitState(ytv1.StateRunning)
	h.Equal(c, "the attributes after the first start", "one one", attribute("global")+" "+attribute("group"))
	c.Mark()

	for _, value := range []string{"two", "three"} {
		patches(value, "two")
		c.Eventually("the global patch", func() bool { return attribute("global") == value })
		awaitHeldGroup(c, "RpcProxy/default")
		c.Poke()
		h.Equal(c, "the held group's attribute", "one", attribute("group"))
	}

	c.Edit(h.Allow(selector{Component: "RpcProxies"}))
	c.AwaitState(ytv1.StateRunning)
	h.Equal(c, "the attributes after the update", "three two", attribute("global")+" "+attribute("group"))
	c.ExpectRest()
	c.ExpectRestarted()
}
