package cypress

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.ytsaurus.tech/yt/go/yson"
)

// The functions here work inside attributes and documents. They return changed copies and never edit a value.

func valueAt(value any, steps []step) (any, error) {
	for _, next := range steps {
		found := false
		switch container := yson.ValueOf(value).(type) {
		case map[string]any:
			value, found = container[next.name]
		case []any:
			var i int
			if i, found = listIndex(container, next.name); found {
				value = container[i]
			}
		}
		if !found || next.attribute {
			return nil, notFound(next)
		}
	}
	return value, nil
}

func withValue(old any, steps []step, value any, recursive bool) (any, error) {
	if len(steps) == 0 {
		return value, nil
	}
	next, last := steps[0], len(steps) == 1
	if list, ok := yson.ValueOf(old).([]any); ok && last {
		if i, ok := insertionIndex(list, next.name); ok {
			return slices.Insert(slices.Clone(list), i, value), nil
		}
	}
	child, err := valueAt(old, steps[:1])
	if err != nil {
		if _, isMap := yson.ValueOf(old).(map[string]any); !isMap || next.attribute || !last && !recursive {
			return nil, err
		}
		child = map[string]any{}
	}
	if child, err = withValue(child, steps[1:], value, recursive); err != nil {
		return nil, err
	}
	if list, ok := yson.ValueOf(old).([]any); ok {
		i, _ := listIndex(list, next.name)
		return slices.Replace(slices.Clone(list), i, i+1, child), nil
	}
	entries, _ := yson.ValueOf(old).(map[string]any)
	return withEntry(entries, next.name, child), nil
}

func withoutValue(old any, steps []step) (any, error) {
	child, err := valueAt(old, steps[:1])
	if err != nil {
		return nil, err
	}
	if len(steps) > 1 {
		if child, err = withoutValue(child, steps[1:]); err != nil {
			return nil, err
		}
		return withValue(old, steps[:1], child, false)
	}
	if list, ok := yson.ValueOf(old).([]any); ok {
		i, _ := listIndex(list, steps[0].name)
		return slices.Delete(slices.Clone(list), i, i+1), nil
	}
	entries, _ := yson.ValueOf(old).(map[string]any)
	entries = maps.Clone(entries)
	delete(entries, steps[0].name)
	return entries, nil
}

func withEntry[V any](old map[string]V, key string, value V) map[string]V {
	entries := maps.Clone(old)
	if entries == nil {
		entries = map[string]V{}
	}
	entries[key] = value
	return entries
}

func listIndex(list []any, name string) (int, bool) {
	i, err := strconv.Atoi(name)
	if i < 0 {
		i += len(list)
	}
	return i, err == nil && i >= 0 && i < len(list)
}

func insertionIndex(list []any, name string) (int, bool) {
	switch side, index, _ := strings.Cut(name, ":"); side {
	case "begin":
		return 0, true
	case "end":
		return len(list), true
	case "before":
		return listIndex(list, index)
	case "after":
		i, ok := listIndex(list, index)
		return i + 1, ok
	}
	return 0, false
}
