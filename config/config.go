// Package config embeds the generated manifests.
package config

import _ "embed" // For go:embed.

//go:embed crd/cluster.ytsaurus.tech_ytsaurus.yaml
var crd string

// CRD returns the CustomResourceDefinition of Ytsaurus as YAML. Install it by server-side apply: it is too large
// for the annotation that client-side apply keeps.
func CRD() []byte { return []byte(crd) }

//go:embed schema.json
var schema string

// Schema returns the CRD's OpenAPI schema as JSON, without descriptions.
func Schema() []byte { return []byte(schema) }
