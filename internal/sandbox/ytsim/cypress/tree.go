// Package cypress is the metadata tree of the simulated YTsaurus, addressed by YPath.
//
// Nodes and values never change once they are in a tree: a write copies the nodes above it. So a copy of a Tree is a
// snapshot, and costs nothing.
package cypress

import (
	"fmt"
	"maps"
	"slices"

	"go.ytsaurus.tech/yt/go/yterrors"
)

// The node types that the tree itself gives a meaning.
const (
	MapNode  = "map_node"
	Document = "document"
	Link     = "link"
	Orchid   = "orchid"
)

const maxLinkDepth = 16

// Node is a Cypress node or a master object.
type Node struct {
	Type string
	ID   string
	// Key says whom the node stands for, such as a server's address.
	Key   string
	Attrs map[string]any
	// Children is nil unless the node is a map.
	Children map[string]*Node
	// Virtual marks a map of objects, whose children no write by path can add or remove.
	Virtual bool
	// Value is the content of a document or a scalar, or the Path that a link points to.
	Value any
}

// Child walks down by name, without following links. It is nil if there is no such node.
func (n *Node) Child(names ...string) *Node {
	for _, name := range names {
		if n == nil {
			break
		}
		n = n.Children[name]
	}
	return n
}

// Attr is a stored attribute, or a key inside one. It is nil if that, or the node, is absent.
func (n *Node) Attr(name string, keys ...string) any {
	if n == nil {
		return nil
	}
	value := n.Attrs[name]
	for _, key := range keys {
		entries, _ := value.(map[string]any)
		value = entries[key]
	}
	return value
}

// Names lists the children in order.
func (n *Node) Names() []string { return slices.Sorted(maps.Keys(n.Children)) }

// Tree is one version of the tree.
type Tree struct {
	root   *Node
	lastID uint32
}

// New makes a tree with an empty root.
func New() Tree {
	var t Tree
	t.root = t.NewMap(MapNode, nil)
	return t
}

// Node is the node below the root with these names, or nil.
func (t *Tree) Node(names ...string) *Node { return t.root.Child(names...) }

// NewID returns an object id that the tree has not given out before.
func (t *Tree) NewID() string {
	t.lastID++
	return fmt.Sprintf("1-%x-1012f-5a0b0d", t.lastID)
}

// NewMap makes an empty node that can have children.
func (t *Tree) NewMap(nodeType string, attrs map[string]any) *Node {
	return &Node{Type: nodeType, ID: t.NewID(), Attrs: attrs, Children: map[string]*Node{}}
}

// Put stores a node with no checks, and makes any missing parents. A nil node removes what is there.
func (t *Tree) Put(node *Node, names ...string) {
	if node != nil || t.Node(names...) != nil {
		t.root = t.replace(t.root, names, node)
	}
}

func (t *Tree) replace(parent *Node, names []string, node *Node) *Node {
	if len(names) == 0 {
		return node
	}
	if parent == nil {
		parent = t.NewMap(MapNode, nil)
	}
	changed := *parent
	child := t.replace(parent.Children[names[0]], names[1:], node)
	changed.Children = withEntry(parent.Children, names[0], child)
	if child == nil {
		delete(changed.Children, names[0])
	}
	return &changed
}

// PutAttr stores an attribute of an existing node with no checks.
func (t *Tree) PutAttr(name string, value any, names ...string) {
	changed := *t.Node(names...)
	changed.Attrs = withEntry(changed.Attrs, name, value)
	t.Put(&changed, names...)
}

// Place is where a path leads: the deepest node on it, and the steps that go on from there.
type Place struct {
	Node *Node
	// Names lead from the root to Node, with links resolved.
	Names []string
	rest  []step
}

// IsNode reports whether the path ends at the node itself.
func (p Place) IsNode() bool { return len(p.rest) == 0 }

// Attribute is the node's attribute that the path ends at or goes through.
func (p Place) Attribute() (name string, ok bool) {
	if p.IsNode() || !p.rest[0].attribute {
		return "", false
	}
	return p.rest[0].name, true
}

// Locate follows a path as far as it has nodes.
func (t *Tree) Locate(path Path) (Place, error) { return t.locate(path, true, 0) }

// LocateEntry is Locate, except that it stays on a link at the end of the path, as remove and create do.
func (t *Tree) LocateEntry(path Path) (Place, error) { return t.locate(path, false, 0) }

func (t *Tree) locate(path Path, followLast bool, depth int) (Place, error) {
	if depth > maxLinkDepth {
		return Place{}, Refusef("Path exceeds the resolve depth limit")
	}
	place := Place{Node: t.root, Names: make([]string, 0, len(path.steps)), rest: path.steps}
	if path.id != "" {
		names, found := findID(t.root, path.id)
		if !found {
			return Place{}, Errorf(yterrors.CodeResolveError, "No such object %s", path.id)
		}
		place.Node, place.Names = t.Node(names...), names
	}
	for !place.IsNode() && !place.rest[0].attribute {
		next, parent := place.rest[0], place.Node
		child := parent.Children[next.name]
		if child == nil {
			break
		}
		place = Place{Node: child, Names: append(place.Names, next.name), rest: place.rest[1:]}
		target, isLink := child.Value.(Path)
		if isLink && !next.noFollow && (followLast || parent.Virtual || !place.IsNode()) {
			return t.locate(Path{id: target.id, steps: slices.Concat(target.steps, place.rest)}, followLast, depth+1)
		}
	}
	return place, nil
}

func findID(node *Node, id string) ([]string, bool) {
	if node.ID == id {
		return nil, true
	}
	for name, child := range node.Children {
		if names, found := findID(child, id); found {
			return append([]string{name}, names...), true
		}
	}
	return nil, false
}
