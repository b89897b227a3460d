package ytconfig

import "github.com/sauropod-operator/sauropod/internal/cypress"

const connectionPath = "//sys/@cluster_connection"

// YQLAgentPatch lists the YQL agents in the cluster connection.
func YQLAgentPatch(addresses []string) cypress.Patch {
	list := make([]any, len(addresses))
	for i, address := range addresses {
		list[i] = address
	}
	return cypress.Patch{connectionPath: {
		{Op: cypress.Replace, Path: "/yql_agent/stages/production/channel/addresses", Value: list},
	}}
}

// PublishPatch copies the cluster connection to where other clusters and services look it up. It runs last.
func PublishPatch(clusterName string) cypress.Patch {
	return cypress.Patch{cypress.Last + "//sys/clusters": {
		{Op: cypress.Copy, Path: "/" + clusterName, From: connectionPath},
	}}
}
