// Package install makes the objects that run the operator, from the Helm chart's own templates, and applies them.
package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/template"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/sauropod-operator/sauropod/charts"
	"github.com/sauropod-operator/sauropod/config"
)

const (
	// Name is that of the Deployment and its ServiceAccount, as in a Helm release of this name.
	Name = "sauropod"
	// manager is the field manager, and the value of managedByLabel.
	manager = "sauropod-install"

	managedByLabel = "app.kubernetes.io/managed-by"
	namespaceLabel = "sauropod.dev/operator-namespace"
)

// Options describe an operator. Those with a JSON name replace that value of the chart.
type Options struct {
	Namespace string `json:"-"`

	Image           string       `json:"image"`
	PullSecrets     []PullSecret `json:"imagePullSecrets,omitempty"`
	WatchNamespaces []string     `json:"watchNamespaces,omitempty"`
	Instance        string       `json:"operatorInstance"`
	Domain          string       `json:"clusterDomain"`
}

// PullSecret names a Secret with the credentials of a registry.
type PullSecret struct {
	Name string `json:"name"`
}

// CRD returns the CustomResourceDefinition.
func CRD() (*unstructured.Unstructured, error) {
	crd := &unstructured.Unstructured{}
	return crd, yaml.Unmarshal(config.CRD(), crd)
}

// Operator returns the operator's namespace, RBAC, Service and Deployment, in the order to apply them.
func Operator(options Options) ([]*unstructured.Unstructured, error) {
	options.WatchNamespaces = slices.Compact(slices.Sorted(slices.Values(options.WatchNamespaces)))
	text, err := render(options)
	if err != nil {
		return nil, fmt.Errorf("rendering the chart: %w", err)
	}
	objects, err := Decode(text)
	if err != nil {
		return nil, fmt.Errorf("reading the rendered chart: %w", err)
	}
	namespace := &unstructured.Unstructured{}
	namespace.SetAPIVersion("v1")
	namespace.SetKind("Namespace")
	namespace.SetName(options.Namespace)
	return slices.Insert(objects, 0, namespace), nil
}

// Decode reads a stream of YAML documents.
func Decode(text io.Reader) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	for decoder := utilyaml.NewYAMLToJSONDecoder(text); ; {
		var object *unstructured.Unstructured
		if err := decoder.Decode(&object); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, err
		}
		if object != nil {
			objects = append(objects, object)
		}
	}
}

// Print writes objects as a stream of YAML documents.
func Print(out io.Writer, objects []*unstructured.Unstructured) error {
	for _, object := range objects {
		text, err := yaml.Marshal(object)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(out, "---\n%s", text); err != nil {
			return err
		}
	}
	return nil
}

// scope is what Helm gives a template, as far as ours use it.
type scope struct {
	Release struct{ Name, Namespace, Service string }
	Values  map[string]any
	Files   chartFiles
}

type chartFiles struct{}

func (chartFiles) Get(name string) (string, error) {
	text, err := charts.Files.ReadFile("sauropod/" + name)
	return string(text), err
}

func render(options Options) (io.Reader, error) {
	var s scope
	s.Release.Name, s.Release.Namespace, s.Release.Service = Name, options.Namespace, manager
	defaults, err := s.Files.Get("values.yaml")
	if err != nil {
		return nil, err
	}
	if s.Values, err = fromYAML(defaults); err != nil {
		return nil, err
	}
	chosen, err := json.Marshal(options)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(chosen, &s.Values); err != nil {
		return nil, err
	}

	chart := template.New("chart").Option("missingkey=error")
	if _, err := chart.Funcs(helmFunctions(chart)).ParseFS(charts.Files, "sauropod/templates/*"); err != nil {
		return nil, err
	}
	var text bytes.Buffer
	for _, name := range []string{"rbac.yaml", "operator.yaml"} {
		text.WriteString("\n---\n")
		if err := chart.ExecuteTemplate(&text, name, s); err != nil {
			return nil, err
		}
	}
	return &text, nil
}

// helmFunctions are the few that the shared templates use. Helm's engine would double the program's dependencies.
func helmFunctions(chart *template.Template) template.FuncMap {
	return template.FuncMap{
		"include": func(name string, data any) (string, error) {
			var text strings.Builder
			err := chart.ExecuteTemplate(&text, name, data)
			return text.String(), err
		},
		"nindent": func(width int, text string) string {
			return strings.ReplaceAll("\n"+text, "\n", "\n"+strings.Repeat(" ", width))
		},
		"join": func(separator string, items []any) string {
			texts := make([]string, len(items))
			for i, item := range items {
				texts[i] = fmt.Sprint(item)
			}
			return strings.Join(texts, separator)
		},
		"toJson": func(value any) (string, error) {
			text, err := json.Marshal(value)
			return string(text), err
		},
		"fromYaml": fromYAML,
	}
}

func fromYAML(text string) (tree map[string]any, err error) {
	err = yaml.Unmarshal([]byte(text), &tree)
	return tree, err
}
