// Package charts embeds the part of the Helm chart that `sauropod install` renders.
package charts

import "embed"

// Files has the default values, the role, and the templates of the operator itself. Those templates may use only
// the functions that package install defines.
//
//go:embed sauropod/values.yaml sauropod/files/role.yaml
//go:embed sauropod/templates/_helpers.tpl sauropod/templates/rbac.yaml sauropod/templates/operator.yaml
var Files embed.FS
