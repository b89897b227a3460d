// Package rolling tests updates without downtime, under the judge of the simulated YTsaurus.
package rolling

import (
	"os"
	"testing"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	h "github.com/sauropod-operator/sauropod/test/harness"
)

func TestMain(m *testing.M) { os.Exit(h.Main(m)) }

type (
	spec     = ytv1.YtsaurusSpec
	selector = ytv1.UpdateSelector
)

func image(tag string) string { return "ghcr.io/ytsaurus/ytsaurus:" + tag }

// Edits that make the example smaller, and so quicker to start.

func noServices(s *spec) { s.QueryTrackers, s.YQLAgents, s.UI = nil, nil, nil }

func noJobs(s *spec) { s.Schedulers, s.ControllerAgents, s.ExecNodes = nil, nil, nil }

func noTablets(s *spec) { s.TabletNodes = nil }

func small(s *spec) {
	noServices(s)
	noJobs(s)
	noTablets(s)
	s.RPCProxies, s.DataNodes[0].InstanceCount = nil, 3
}

// execNodes keeps one group of exec nodes, in a cluster with no services or tablets.
func execNodes(count int32) func(*spec) {
	return func(s *spec) {
		nodes := s.ExecNodes[:1]
		small(s)
		s.Schedulers = &ytv1.SchedulersSpec{InstanceSpec: ytv1.InstanceSpec{InstanceCount: 1}}
		s.ControllerAgents = &ytv1.ControllerAgentsSpec{InstanceSpec: ytv1.InstanceSpec{InstanceCount: 1}}
		s.ExecNodes, nodes[0].InstanceCount = nodes, count
	}
}

func tabletNodes(count int32) func(*spec) {
	return func(s *spec) {
		s.TabletNodes = []ytv1.TabletNodesSpec{{InstanceSpec: ytv1.InstanceSpec{InstanceCount: count}}}
	}
}

func addRPCProxies(role string, count int32) func(*spec) {
	return func(s *spec) {
		s.RPCProxies = append(s.RPCProxies, ytv1.RPCProxiesSpec{Role: role, InstanceSpec: ytv1.InstanceSpec{InstanceCount: count}})
	}
}

func addDataNodes(name, rack string, count int32) func(*spec) {
	return func(s *spec) {
		group := *s.DataNodes[0].DeepCopy()
		group.Name, group.Rack, group.InstanceCount = name, rack, count
		s.DataNodes = append(s.DataNodes, group)
	}
}

// relabel makes every pod outdated, with no new image.
func relabel(value string) func(*spec) {
	return func(s *spec) { s.PodLabels = map[string]string{"round": value} }
}

func only(component string) func(*spec) { return h.Allow(selector{Component: component}) }

func skip(gates ...ytv1.Gate) func(*spec) {
	return func(s *spec) { s.UpdatePolicy.SkipGates = gates }
}
