package manifest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	yamlnode "go.yaml.in/yaml/v3"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"
)

// document is a parsed document. Its value comes from kubectl's own YAML library, so that merge keys and words
// such as "no" mean what they will mean to the cluster. That library forgets lines, so a second one finds those.
type document struct {
	value  any
	source source
}

type parser struct {
	file      string
	documents []document
	mistakes  Mistakes
	// expanded is the size of all documents so far, with their aliases expanded.
	expanded int
}

var newline = []byte("\n")

func parse(file string, text []byte) ([]document, Mistakes) {
	p := parser{file: file}
	// The reader returns lines in this form, which lets us find each document in the text again.
	text = append(bytes.ReplaceAll(text, []byte("\r\n"), newline), '\n')
	reader := utilyaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(text)))
	for linesBefore := 0; p.expanded <= MaxSize; {
		chunk, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, append(p.mistakes, Mistake{File: file, Message: err.Error()})
		}
		skipped, rest, _ := bytes.Cut(text, chunk)
		linesBefore += bytes.Count(skipped, newline)
		p.chunk(chunk, linesBefore)
		linesBefore += bytes.Count(chunk, newline)
		text = rest
	}
	return p.documents, p.mistakes
}

// chunk parses the text between two "---" lines: a run of JSON values, or else one YAML document.
func (p *parser) chunk(text []byte, linesBefore int) {
	values := jsonValues(text)
	if values == nil {
		p.document(text, linesBefore, false)
	}
	for _, value := range values {
		p.document(value, linesBefore, true)
		linesBefore += bytes.Count(value, newline)
	}
}

// jsonValues cuts text after each JSON value. It returns nil unless all of the text is JSON.
func jsonValues(text []byte) (values [][]byte) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	for {
		start := decoder.InputOffset()
		if err := decoder.Decode(new(json.RawMessage)); errors.Is(err, io.EOF) {
			return values
		} else if err != nil {
			return nil
		}
		values = append(values, text[start:decoder.InputOffset()])
	}
}

func (p *parser) document(text []byte, linesBefore int, isJSON bool) {
	from := source{file: p.file, linesBefore: linesBefore}
	root, err := parseNodes(text)
	if err != nil && !isJSON { // JSON has a few escapes that YAML lacks. They cost it only its line numbers.
		p.syntaxError(err, from)
		return
	}
	if from.node = root; root != nil && !p.inspect(from) {
		return
	}
	if !isJSON {
		if text, err = yaml.YAMLToJSON(text); err != nil {
			p.syntaxError(err, from)
			return
		}
	}
	var value any
	if err := utiljson.Unmarshal(text, &value); err != nil {
		p.syntaxError(err, from)
	} else if value != nil {
		p.documents = append(p.documents, document{value, from})
	}
}

// parseNodes returns the root of the one document in text, or nil if it is empty.
func parseNodes(text []byte) (*yamlnode.Node, error) {
	decoder := yamlnode.NewDecoder(bytes.NewReader(text))
	var doc, next yamlnode.Node
	if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	// Unmarshal would silently drop whatever follows the document's end.
	if err := decoder.Decode(&next); err == nil {
		return nil, fmt.Errorf("yaml: line %d: documents must be separated by a --- line", next.Line)
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return doc.Content[0], nil
}

var lineInError = regexp.MustCompile(`(?s)^yaml: line (\d+): (.*)`)

func (p *parser) syntaxError(err error, from source) {
	line, message := 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if match := lineInError.FindStringSubmatch(err.Error()); match != nil {
		line, _ = strconv.Atoi(match[1])
		message = match[2]
	} else if strings.HasPrefix(message, "unsupported map key") || strings.HasPrefix(message, "invalid map key") {
		message = "a key must be a string" // The library's message shows the value, which may be a secret.
	}
	p.mistakes = append(p.mistakes, Mistake{File: p.file, Line: from.linesBefore + line, Message: "not valid YAML or JSON: " + message})
}

// inspect reports repeated keys, of which only the last would count, and aliases that expand past the size limit.
// It returns whether the document is safe to expand.
func (p *parser) inspect(from source) bool {
	anchored := map[*yamlnode.Node]int{}
	var size func(node *yamlnode.Node) int
	size = func(node *yamlnode.Node) int {
		if node.Kind == yamlnode.MappingNode {
			p.repeatedKeys(node, from)
		}
		total := 1 + len(node.Value) + anchored[node.Alias]
		for _, child := range node.Content {
			total = min(total+size(child), MaxSize+1)
		}
		if node.Anchor != "" {
			anchored[node] = total
		}
		return total
	}
	if p.expanded += size(from.node); p.expanded > MaxSize {
		p.mistakes = append(p.mistakes, from.mistake("", fmt.Sprintf("aliases expand past the limit of %d MiB", MaxSize>>20)))
	}
	return p.expanded <= MaxSize
}

func (p *parser) repeatedKeys(mapping *yamlnode.Node, from source) {
	lines := map[string]int{}
	for key := range pairs(mapping) {
		line := from.linesBefore + key.Line
		if first, repeated := lines[key.Value]; repeated && !isMerge(key) {
			p.mistakes = append(p.mistakes, Mistake{File: p.file, Line: line, Field: key.Value,
				Message: fmt.Sprintf("is already set on line %d", first)})
		}
		lines[key.Value] = line
	}
}
