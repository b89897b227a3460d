package e2e

import (
	"crypto/sha256"
	"fmt"
	"testing"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	"github.com/sauropod-operator/sauropod/internal/sandbox/node"
	h "github.com/sauropod-operator/sauropod/test/harness"
)

func TestThePublicManifestsStart(t *testing.T) {
	for _, name := range []string{"cluster_v1_demo.yaml", "cluster_v1_local.yaml"} {
		t.Run(name, func(t *testing.T) {
			c := deployFile(t, h.Shared(t, "public/"+name))
			c.AwaitState(ytv1.StateRunning)
			c.ExpectSafe()
			c.ExpectRest()
		})
	}
}

func TestAFirstStartSetsTheClusterUp(t *testing.T) {
	c := deployFile(t, h.Path("test/manifests/02-standard.yaml"))
	c.AwaitState(ytv1.StateRunning)
	c.ExpectSafe()
	h.Equal(c, "initialisations", 1, c.YT().Report().Initializations)

	var others bool
	for _, event := range c.History() {
		if event.Workload == "ms" && event.Kind == node.Started && others {
			t.Errorf("%s started after other components", event.Pod)
		}
		others = others || (event.Workload != "ms" && event.Workload != "ds")
	}

	for path, want := range map[string]string{
		"//sys/@cluster_name":                                                              "standard",
		"//sys/pool_trees/@default_tree":                                                   "default",
		"//sys/media/ssd_blobs/@name":                                                      "ssd_blobs",
		"//sys/tablet_cell_bundles/sys/@tablet_cell_count":                                 "1",
		"//sys/tablet_cell_bundles/default/@tablet_cell_count":                             "1",
		"//sys/clusters/standard/query_tracker/stages/production/user":                     "query_tracker",
		"//sys/clusters/standard/yql_agent/stages/production/channel/addresses/0":          "yqla-0.yql-agents." + c.Namespace + ".svc.cluster.local:9019",
		"//sys/queue_agents/config/cypress_synchronizer/policy":                            "watching",
		"//sys/@ui_config/chyt_controller_base_url":                                        "http://strawberry." + c.Namespace + ".svc.cluster.local:80",
		"//sys/users/robot-ui/@name":                                                       "robot-ui",
		fmt.Sprintf("//sys/cypress_tokens/%x/@user", sha256.Sum256([]byte("dummy-token"))): "admin",
	} {
		got, err := c.YT().Get(path)
		if err != nil || fmt.Sprint(got) != want {
			t.Errorf("%s is %v (%v), want %s", path, got, err, want)
		}
	}
	var programs []string
	for _, migration := range c.YT().Report().Migrations {
		programs = append(programs, migration.Program)
	}
	if !h.HasAll(fmt.Sprint(programs), "init_operations_archive", "init_query_tracker_state", "init_queue_agent_state", "chyt-controller") {
		t.Errorf("only these ran: %v", programs)
	}
	c.ExpectRest()
}

func TestAFirstStartFollowsAMendedSpecWithoutASelector(t *testing.T) {
	c := h.Namespace(t)
	c.Deploy(h.Example(t), h.Nothing, h.Image(h.Old+"-bad"))
	c.AwaitWaiting("ImagePull")
	c.Edit(h.Image(h.Old))
	c.AwaitState(ytv1.StateRunning)
	expectImage(c, h.Old, coreWorkloads...)
}

func TestASecondClusterInANamespaceIsRefused(t *testing.T) {
	c := h.Running(t)
	file := h.Example(t)
	file.Clusters[0].Name = "a-second"
	second := *c
	second.Deploy(file, h.Image(h.Patch))
	second.AwaitStalled("NamespaceTaken", c.Name)
	c.ExpectRestarted()
}

func TestAnUnmanagedClusterIsLeftAlone(t *testing.T) {
	c := h.Running(t)
	c.Edit(h.Image(h.Patch), func(s *spec) { s.IsManaged, s.RPCProxies[0].InstanceCount = new(false), 1 })
	c.Await("the new generation", func(*ytv1.YtsaurusStatus) bool { return true })
	c.ExpectRest()
	c.ExpectRestarted()
}
