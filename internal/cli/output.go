package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"sigs.k8s.io/yaml"
)

// format is a value of --output.
type format string

const (
	formatText     format = "text"
	formatJSON     format = "json"
	formatYAML     format = "yaml"
	formatMarkdown format = "markdown"
)

// output is the flag --output.
type output struct {
	format  format
	choices []string
}

// addOutput adds the flag. The first format is its default.
func addOutput(cmd *cobra.Command, formats ...format) *output {
	o := &output{format: formats[0]}
	for _, choice := range formats {
		o.choices = append(o.choices, string(choice))
	}
	cmd.Flags().VarP(o, "output", "o", strings.Join(o.choices, ", "))
	completeFlag(cmd, "output", cobra.FixedCompletions(o.choices, cobra.ShellCompDirectiveNoFileComp))
	return o
}

func (o *output) String() string { return string(o.format) }
func (o *output) Type() string   { return "FORMAT" }

func (o *output) Set(value string) error {
	if !slices.Contains(o.choices, value) {
		return fmt.Errorf("choose one of %s", strings.Join(o.choices, ", "))
	}
	o.format = format(value)
	return nil
}

// encode writes a value as YAML or JSON.
func (o *output) encode(out io.Writer, value any) error {
	if o.format == formatYAML {
		text, err := yaml.Marshal(value)
		if err == nil {
			_, err = out.Write(text)
		}
		return err
	}
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
