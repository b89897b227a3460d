package ytconfig

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/sauropod-operator/sauropod/internal/component"
	"github.com/sauropod-operator/sauropod/internal/configtree"
	"github.com/sauropod-operator/sauropod/internal/cypress"
	"github.com/sauropod-operator/sauropod/internal/suggest"
)

const globalPatchKey = "cypress-patch.yson"

// clusterPatchKeys are the patches that belong to no group, in order. The upstream operator counts the first three
// as components.
var clusterPatchKeys = []string{
	"yt-client-" + globalPatchKey, "yt-image-heater-" + globalPatchKey, "yt-timbertruck-" + globalPatchKey, globalPatchKey,
}

func patchKey(id component.ID) string { return id.Stem() + "-" + globalPatchKey }

// fileKeys returns the keys that override a file, in the order in which they are merged.
func fileKeys(configMap, fileName string) []string {
	return []string{fileName, configMap + "--" + fileName}
}

// Overrides is the parsed content of the configOverrides ConfigMap. The zero value overrides nothing.
type Overrides struct {
	files   map[string]map[string]any
	patches map[string]cypress.Patch
}

// UnknownOverride is a key of the overrides that matches no file.
type UnknownOverride struct {
	Key string
	// Nearest is the key that was probably meant. It is empty if none is close.
	Nearest string
}

// ParseOverrides reads the data of the configOverrides ConfigMap, within the limits configtree.MaxSize and
// configtree.MaxDepth. An error names the key and the place in it, and quotes no value.
func ParseOverrides(data map[string]string) (Overrides, error) {
	overrides := Overrides{files: map[string]map[string]any{}, patches: map[string]cypress.Patch{}}
	for _, key := range slices.Sorted(maps.Keys(data)) {
		var err error
		if strings.HasSuffix(key, globalPatchKey) {
			overrides.patches[key], err = cypress.Parse(data[key])
		} else {
			overrides.files[key], err = parseOverride(data[key])
		}
		if err != nil {
			return Overrides{}, fmt.Errorf("key %q: %w", key, err)
		}
	}
	return overrides, nil
}

func parseOverride(text string) (map[string]any, error) {
	if configtree.Blank(text) {
		return nil, nil
	}
	tree, err := configtree.ParseYSON(text)
	if err != nil {
		return nil, err
	}
	entries, ok := tree.(map[string]any)
	if !ok {
		return nil, errors.New("an override is a YSON map such as {key=value}, whatever the format of its file")
	}
	return entries, nil
}

// GlobalCypressPatch returns the user's patches for the whole cluster as one, or "" if they are empty.
func (o Overrides) GlobalCypressPatch() string {
	var patches []cypress.Patch
	for _, key := range clusterPatchKeys {
		patches = append(patches, o.patches[key])
	}
	return patchText(patches...)
}

// format writes a file with its overrides.
func (o Overrides) format(configMap, fileName string, tree map[string]any) (string, error) {
	var applied []string
	for _, key := range fileKeys(configMap, fileName) {
		if override := o.files[key]; len(override) > 0 {
			tree = configtree.Merge(tree, override)
			applied = append(applied, key)
		}
	}
	text, err := configtree.Format(fileName, tree)
	if err != nil && len(applied) > 0 {
		return "", fmt.Errorf("spec.configOverrides: keys %q: %w", applied, err)
	}
	return text, err
}

// UnknownOverrides returns the keys of the overrides that match no file, in sorted order.
func (g *Generator) UnknownOverrides() []UnknownOverride {
	keys := sets.KeySet(g.overrides.files).Union(sets.KeySet(g.overrides.patches))
	if keys.Len() == 0 {
		return nil
	}
	known := sets.New(clusterPatchKeys...)
	for _, group := range g.groups {
		known.Insert(patchKey(group.ID))
		for _, set := range g.fileSets(group) {
			for _, f := range set.files {
				known.Insert(fileKeys(set.name, f.name)...)
			}
		}
	}
	var unknown []UnknownOverride
	candidates := known.UnsortedList()
	for _, key := range sets.List(keys.Difference(known)) {
		nearest, _ := suggest.Nearest(key, candidates)
		unknown = append(unknown, UnknownOverride{Key: key, Nearest: nearest})
	}
	return unknown
}

func patchText(patches ...cypress.Patch) string {
	merged := cypress.Merge(patches...)
	if len(merged) == 0 {
		return ""
	}
	return merged.String()
}
