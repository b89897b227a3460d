// Package ytconfig turns a spec into the config files of its servers. It is pure: no I/O, clock or randomness.
package ytconfig

import (
	"errors"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	"github.com/sauropod-operator/sauropod/internal/component"
)

// Generator renders the configs of one spec.
type Generator struct {
	cluster   component.Cluster
	spec      *ytv1.YtsaurusSpec
	overrides Overrides
}

// ConfigMap is a set of files that are mounted together.
type ConfigMap struct {
	// Name is ConfigName, JobsConfigName or TimbertruckConfigName of the group.
	Name  string
	Files map[string]string
}

// New returns the generator for a valid spec, which must not change while the generator is in use.
func New(cluster component.Cluster, spec *ytv1.YtsaurusSpec, overrides Overrides) *Generator {
	return &Generator{cluster: cluster, spec: spec, overrides: overrides}
}

// ConfigMaps returns the group's config files with the overrides applied. The server's own come first.
func (g *Generator) ConfigMaps(group component.Group) ([]ConfigMap, error) {
	return nil, errors.ErrUnsupported
}

// JobFiles returns the files that lie beside the script of the group's Jobs. Overrides do not reach them.
func (g *Generator) JobFiles(group component.Group) (map[string]string, error) {
	return nil, errors.ErrUnsupported
}

// UnknownOverrides returns the keys of the overrides that match no file, in sorted order.
func (g *Generator) UnknownOverrides() []UnknownOverride { return nil }

// CypressPatch returns the group's built-in patch followed by the user's, or "" if both are empty.
func (g *Generator) CypressPatch(group component.Group) (string, error) {
	return "", errors.ErrUnsupported
}
