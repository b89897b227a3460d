package ytsim

import (
	"maps"
	"slices"
)

// table is a map that keeps the order of insertion, so that no result depends on the order of a Go map.
type table[T any] struct {
	rows  []*T
	index map[string]int
}

func (t *table[T]) get(key string) *T {
	if i, ok := t.index[key]; ok {
		return t.rows[i]
	}
	return nil
}

// ensure returns the row with this key, and adds an empty one if there is none.
func (t *table[T]) ensure(key string) *T {
	if row := t.get(key); row != nil {
		return row
	}
	if t.index == nil {
		t.index = map[string]int{}
	}
	t.index[key] = len(t.rows)
	t.rows = append(t.rows, new(T))
	return t.get(key)
}

// remove is safe inside a loop over the rows.
func (t *table[T]) remove(key string) {
	gap, ok := t.index[key]
	if !ok {
		return
	}
	t.rows = slices.Concat(t.rows[:gap], t.rows[gap+1:])
	delete(t.index, key)
	for other, i := range t.index {
		if i > gap {
			t.index[other] = i - 1
		}
	}
}

func (t *table[T]) count(matches func(*T) bool) (n int) {
	for _, row := range t.rows {
		if matches(row) {
			n++
		}
	}
	return n
}

func (t *table[T]) find(matches func(*T) bool) *T {
	if i := slices.IndexFunc(t.rows, matches); i >= 0 {
		return t.rows[i]
	}
	return nil
}

// clone copies each row, but not what it points to: rows replace their slices and never edit them.
func (t *table[T]) clone() table[T] {
	twin := table[T]{rows: make([]*T, len(t.rows)), index: maps.Clone(t.index)}
	for i, row := range t.rows {
		twin.rows[i] = new(*row)
	}
	return twin
}
