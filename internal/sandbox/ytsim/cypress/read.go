package cypress

import (
	"maps"
	"slices"

	"go.ytsaurus.tech/yt/go/yson"
	"go.ytsaurus.tech/yt/go/yterrors"
)

// virtualMapLimit is how many entries a map of objects lists unless asked for more.
const virtualMapLimit = 1000

// Live supplies what is computed and not stored.
type Live interface {
	// AttributeNames lists the attributes that Attribute may have for a node.
	AttributeNames(*Node) []string
	// Attribute is nil if the node has no such computed attribute now.
	Attribute(n *Node, name string) (any, error)
	Orchid(*Node) (any, error)
}

// Reader answers get, list and exists.
type Reader struct {
	Tree *Tree
	Live Live
	// Attributes are attached to every node in an answer.
	Attributes []string
	// MaxSize caps the entries of a map. Zero means the default.
	MaxSize int
}

// Get returns the value at a path.
func (r Reader) Get(path Path) (any, error) {
	place, err := r.Tree.Locate(path)
	if err != nil {
		return nil, err
	}
	if place.IsNode() && place.Node.Type != Orchid {
		return r.render(place.Node)
	}
	return r.valueInside(place)
}

// Exists reports whether a path leads anywhere.
func (r Reader) Exists(path Path) (bool, error) {
	place, err := r.Tree.Locate(path)
	if err == nil && !place.IsNode() {
		_, err = r.valueInside(place)
	}
	if yterrors.ContainsResolveError(err) {
		return false, nil
	}
	return err == nil, err
}

// List returns the keys of the map at a path.
func (r Reader) List(path Path) (any, error) {
	place, err := r.Tree.Locate(path)
	if err != nil {
		return nil, err
	}
	items := []any{}
	if node := place.Node; place.IsNode() && node.Children != nil {
		names, incomplete := r.page(node)
		for _, name := range names {
			item, err := r.annotate(name, r.entry(node, name))
			if err != nil {
				return nil, err
			}
			items = append(items, item)
		}
		return withAttributes(items, incomplete), nil
	}
	value, err := r.valueInside(place)
	if err != nil {
		return nil, err
	}
	entries, ok := yson.ValueOf(value).(map[string]any)
	if !ok {
		return nil, Refusef("Only a map can be listed")
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		items = append(items, name)
	}
	return items, nil
}

func (r Reader) valueInside(place Place) (any, error) {
	node := place.Node
	name, isAttribute := place.Attribute()
	switch {
	case isAttribute && name == "" && r.Attributes != nil:
		return r.attributes(node, r.Attributes)
	case isAttribute && name == "":
		names := append(r.Live.AttributeNames(node), "id", "type", "count")
		return r.attributes(node, slices.AppendSeq(names, maps.Keys(node.Attrs)))
	case isAttribute:
		value, found, err := r.attribute(node, name)
		if err != nil {
			return nil, err
		}
		if !found {
			return nil, notFound(place.rest[0])
		}
		return valueAt(value, place.rest[1:])
	case node.Type == Orchid:
		value, err := r.Live.Orchid(node)
		if err != nil {
			return nil, err
		}
		return valueAt(value, place.rest)
	}
	return valueAt(node.Value, place.rest)
}

func (r Reader) attribute(node *Node, name string) (value any, found bool, err error) {
	if value, err = r.Live.Attribute(node, name); value != nil || err != nil {
		return value, true, err
	}
	switch {
	case name == "id":
		return node.ID, true, nil
	case name == "type":
		return node.Type, true, nil
	case name == "count" && node.Children != nil:
		return len(node.Children), true, nil
	case name == "value" && node.Type == Document:
		return node.Value, true, nil
	}
	value, found = node.Attrs[name]
	return value, found, nil
}

func (r Reader) attributes(node *Node, names []string) (map[string]any, error) {
	attrs := make(map[string]any, len(names))
	for _, name := range names {
		value, found, err := r.attribute(node, name)
		if err != nil {
			return nil, err
		}
		if found {
			attrs[name] = value
		}
	}
	return attrs, nil
}

func (r Reader) annotate(value any, node *Node) (any, error) {
	attrs, err := r.attributes(node, r.Attributes)
	return withAttributes(value, attrs), err
}

func (r Reader) render(node *Node) (any, error) {
	if node.Type == Link {
		return r.annotate(nil, node)
	}
	if node.Children == nil {
		return r.annotate(node.Value, node)
	}
	names, incomplete := r.page(node)
	entries := make(map[string]any, len(names))
	for _, name := range names {
		var err error
		if child := r.entry(node, name); node.Virtual || child.Virtual || child.Type == Document {
			entries[name], err = r.annotate(nil, child) // Opaque: it shows only when asked for by its own path.
		} else {
			entries[name], err = r.render(child)
		}
		if err != nil {
			return nil, err
		}
	}
	attrs, err := r.attributes(node, r.Attributes)
	maps.Copy(attrs, incomplete)
	return withAttributes(entries, attrs), err
}

// entry is a child of a map. A link in a map of objects stands for its target.
func (r Reader) entry(parent *Node, name string) *Node {
	child := parent.Children[name]
	if target, isLink := child.Value.(Path); isLink && parent.Virtual {
		if place, err := r.Tree.Locate(target); err == nil {
			return place.Node
		}
	}
	return child
}

// page returns the names that fit in an answer, and the attribute that says so if some do not.
func (r Reader) page(node *Node) ([]string, map[string]any) {
	names, limit := node.Names(), r.MaxSize
	if limit <= 0 && node.Virtual {
		limit = virtualMapLimit
	}
	if limit <= 0 || len(names) <= limit {
		return names, nil
	}
	return names[:limit], map[string]any{"incomplete": true}
}

func withAttributes(value any, attrs map[string]any) any {
	if len(attrs) == 0 {
		return value
	}
	return &yson.ValueWithAttrs{Attrs: attrs, Value: yson.ValueOf(value)}
}
