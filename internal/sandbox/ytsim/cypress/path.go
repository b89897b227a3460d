package cypress

import (
	"encoding/hex"
	"slices"
	"strings"

	"go.ytsaurus.tech/yt/go/yterrors"
)

// Path is a parsed YPath.
type Path struct {
	// id is the object that the path starts from. It is empty for the root.
	id    string
	steps []step
}

type step struct {
	name string
	// attribute marks "/@name". With no name it means all attributes.
	attribute bool
	// noFollow marks "name&", which names a link and not its target.
	noFollow bool
}

const specialCharacters = `\/@&*[{`

// At is the path through the named children of the root.
func At(names ...string) Path {
	steps := make([]step, len(names))
	for i, name := range names {
		steps[i].name = name
	}
	return Path{steps: steps}
}

// Attribute is the path of the named attribute of p, or of keys inside it.
func (p Path) Attribute(name string, keys ...string) Path {
	return Path{id: p.id, steps: slices.Concat(p.steps, []step{{name: name, attribute: true}}, At(keys...).steps)}
}

// Parse reads a YPath, with its escapes.
func Parse(text string) (Path, error) {
	var path Path
	rest := strings.TrimPrefix(text, "<>")
	switch {
	case strings.HasPrefix(rest, "/"):
		rest = rest[1:]
	case strings.HasPrefix(rest, "#") && len(rest) > 1 && rest[1] != '/':
		path.id, _, _ = strings.Cut(rest[1:], "/")
		rest = rest[1+len(path.id):]
	default:
		return Path{}, malformed(text, `it must start with "/" or "#"`)
	}
	for rest != "" {
		if rest[0] != '/' {
			return Path{}, malformed(text, "unexpected "+rest[:1])
		}
		var next step
		var ok bool
		rest, next.attribute = strings.CutPrefix(rest[1:], "@")
		if next.name, rest, ok = cutLiteral(rest); !ok {
			return Path{}, malformed(text, "bad escape sequence")
		}
		if next.name == "" && (!next.attribute || rest != "") {
			return Path{}, malformed(text, "expected a name")
		}
		rest, next.noFollow = strings.CutPrefix(rest, "&")
		path.steps = append(path.steps, next)
	}
	return path, nil
}

// cutLiteral reads up to the first special character that is not escaped.
func cutLiteral(text string) (literal, rest string, ok bool) {
	for {
		end := strings.IndexAny(text, specialCharacters)
		if end < 0 {
			return literal + text, "", true
		}
		literal, text = literal+text[:end], text[end:]
		switch {
		case text[0] != '\\':
			return literal, text, true
		case len(text) >= 2 && strings.Contains(specialCharacters, text[1:2]):
			literal, text = literal+text[1:2], text[2:]
		case len(text) >= 4 && text[1] == 'x':
			decoded, err := hex.DecodeString(text[2:4])
			if err != nil {
				return "", "", false
			}
			literal, text = literal+string(decoded), text[4:]
		default:
			return "", "", false
		}
	}
}

func malformed(path, why string) error {
	return Errorf(yterrors.CodeGeneric, "Error parsing YPath %q: %s", path, why)
}
