package ytconfig

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sauropod-operator/sauropod/internal/configtree"
	"github.com/sauropod-operator/sauropod/internal/cypress"
)

const globalPatchKey = "cypress-patch.yson"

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

// GlobalCypressPatch returns the user's cypress-patch.yson in canonical form, or "" if it is empty.
func (o Overrides) GlobalCypressPatch() string { return patchText(o.patches[globalPatchKey]) }

func patchText(patches ...cypress.Patch) string {
	merged := cypress.Merge(patches...)
	if len(merged) == 0 {
		return ""
	}
	return merged.String()
}
