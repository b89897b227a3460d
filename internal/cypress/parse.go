package cypress

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sauropod-operator/sauropod/internal/configtree"
)

// Parse reads a patch from YSON. Blank text is an empty patch. Errors say where, and quote no value.
func Parse(text string) (Patch, error) {
	if configtree.Blank(text) {
		return Patch{}, nil
	}
	tree, err := configtree.ParseYSON(text)
	if err != nil {
		return nil, err
	}
	bases, ok := tree.(map[string]any)
	if !ok {
		return nil, errors.New("a patch is a map from Cypress paths to lists of operations")
	}
	patch := make(Patch, len(bases))
	for _, base := range slices.Sorted(maps.Keys(bases)) {
		if patch[base], err = parseBase(withoutLast(base), bases[base]); err != nil {
			return nil, fmt.Errorf("base %.200q: %w", base, err)
		}
	}
	return patch, nil
}

func parseBase(base string, tree any) ([]Operation, error) {
	if base != "/" && !absolute(base) {
		return nil, errors.New("not a Cypress path such as //sys/@config")
	}
	items, ok := tree.([]any)
	if !ok {
		return nil, errors.New("needs a list of operations")
	}
	operations := make([]Operation, len(items))
	for i, item := range items {
		var err error
		if operations[i], err = parseOperation(item); err != nil {
			return nil, fmt.Errorf("operation %d: %w", i+1, err)
		}
	}
	return operations, nil
}

func parseOperation(tree any) (Operation, error) {
	fields, ok := tree.(map[string]any)
	if !ok {
		return Operation{}, errors.New(`not a map such as {op=add; path="/key"; value=1}`)
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains([]string{"op", "path", "from", "value"}, name) {
			return Operation{}, fmt.Errorf("unknown field %.50q: the fields are op, path, from and value", name)
		}
	}
	name, _ := fields["op"].(string)
	op := Op(name)
	if op != Remove && !op.takesValue() && !op.takesSource() {
		return Operation{}, errors.New("op must be add, replace, remove, copy, move or test")
	}
	if err := checkPresence(fields, op, "value", op.takesValue()); err != nil {
		return Operation{}, err
	}
	if err := checkPresence(fields, op, "from", op.takesSource()); err != nil {
		return Operation{}, err
	}

	path, ok := fields["path"].(string)
	if _, present := fields["path"]; present && (!ok || !relative(path)) {
		return Operation{}, errors.New("path must be a string that is empty or starts with one /, to append to the base")
	}
	from, ok := fields["from"].(string)
	if op.takesSource() && (!ok || !relative(from) && !absolute(withoutLast(from))) {
		return Operation{}, errors.New("from must be a string that starts with //, or with / to append to the base")
	}
	return Operation{Op: op, Path: path, From: from, Value: fields["value"]}, nil
}

func checkPresence(fields map[string]any, op Op, name string, wanted bool) error {
	switch _, present := fields[name]; {
	case wanted && !present:
		return fmt.Errorf("op %s needs the field %s", op, name)
	case present && !wanted:
		return fmt.Errorf("op %s does not take the field %s", op, name)
	}
	return nil
}

// relative reports whether a path can follow a base. An & in front keeps a link from being followed.
func relative(path string) bool {
	path = strings.TrimPrefix(path, "&")
	return path == "" || path[0] == '/' && !absolute(path)
}
