package rolling

import (
	"strings"

	h "github.com/sauropod-operator/sauropod/test/harness"
)

// What a person does to YTsaurus beside the operator. Hooks call these too, so a failure does not end the test.

type params = map[string]any

func do(c *h.Cluster, command string, parameters params, input any) any {
	c.T.Helper()
	result, err := c.YT().Do("root", command, parameters, input)
	if err != nil {
		c.T.Errorf("%s %v: %v", command, parameters, err)
	}
	return result
}

func get(c *h.Cluster, path string) any {
	c.T.Helper()
	return do(c, "get", params{"path": path}, nil)
}

func set(c *h.Cluster, path string, value any) {
	c.T.Helper()
	do(c, "set", params{"path": path}, value)
}

// addressIn finds the address under which a pod is listed in a directory of Cypress.
func addressIn(c *h.Cluster, directory, pod string) string {
	c.T.Helper()
	addresses, _ := do(c, "list", params{"path": directory}, nil).([]any)
	for _, entry := range addresses {
		if address, _ := entry.(string); strings.HasPrefix(address, pod+".") {
			return address
		}
	}
	c.T.Errorf("%s is not in %s: %v", pod, directory, addresses)
	return ""
}

// entry reads a path below a pod's entry in a directory of Cypress.
func entry(c *h.Cluster, directory, pod, path string) any {
	c.T.Helper()
	return get(c, directory+"/"+addressIn(c, directory, pod)+"/"+path)
}

func nodeAttribute(c *h.Cluster, pod, name string) any {
	c.T.Helper()
	return entry(c, "//sys/cluster_nodes", pod, "@"+name)
}

func setReadOnly(c *h.Cluster, on bool) {
	c.T.Helper()
	if on {
		do(c, "build_master_snapshots", params{"set_read_only": true}, nil)
	} else {
		do(c, "master_exit_read_only", params{}, nil)
	}
}

// makeLeader moves the lead of the primary cell to a master.
func makeLeader(c *h.Cluster, pod string) {
	c.T.Helper()
	const masters = "//sys/primary_masters"
	address := addressIn(c, masters, pod)
	leads := func() bool {
		active, _ := c.YT().Get(masters + "/" + address + "/orchid/monitoring/hydra/active_leader") // It fails while none leads.
		return active == true
	}
	if !leads() {
		do(c, "switch_leader", params{"cell_id": get(c, "//sys/@cell_id"), "new_leader_address": address}, nil)
		c.Eventually(pod+" to lead", leads)
	}
}
