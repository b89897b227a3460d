// Package examples embeds the sample manifests, so that the binary can use them without a checkout.
package examples

import _ "embed" // For go:embed.

//go:embed cluster.yaml
var cluster string

// Cluster returns cluster.yaml: a small cluster with the common components.
func Cluster() []byte { return []byte(cluster) }
