package ytconfig

import (
	"slices"
	"testing"

	"github.com/sauropod-operator/sauropod/internal/component"
	"github.com/sauropod-operator/sauropod/internal/configtree"
	"github.com/sauropod-operator/sauropod/internal/cypress"
)

func parse(t testing.TB, name, text string) map[string]any {
	t.Helper()
	tree, err := configtree.Parse(name, text)
	if err != nil {
		t.Fatal(err)
	}
	return tree.(map[string]any)
}

func parsePatch(t testing.TB, text string) cypress.Patch {
	t.Helper()
	patch, err := cypress.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return patch
}

func groupOf(t testing.TB, g *Generator, id component.ID) component.Group {
	t.Helper()
	index := slices.IndexFunc(g.groups, func(group component.Group) bool { return group.ID == id })
	if index < 0 {
		t.Fatalf("no group %s", id)
	}
	return g.groups[index]
}
