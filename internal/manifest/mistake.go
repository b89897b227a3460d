package manifest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Mistake is one thing that is wrong in a file.
type Mistake struct {
	File string
	// Line counts from 1, and is 0 for the file as a whole. For a missing field it is the line of its parent.
	Line    int
	Field   string
	Message string
}

// String is one line that is safe to print, whatever the file holds: "yt.yaml:12: spec.coreImage: ...".
func (m Mistake) String() string {
	text := m.File
	if m.Line > 0 {
		text += ":" + strconv.Itoa(m.Line)
	}
	if m.Field != "" {
		text += ": " + m.Field
	}
	var line strings.Builder
	for _, r := range text + ": " + m.Message {
		if strconv.IsPrint(r) {
			line.WriteRune(r)
		} else {
			line.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return line.String()
}

// Mistakes is an error with a line for each mistake, in the file's order.
type Mistakes []Mistake

func (m Mistakes) Error() string {
	const most = 20
	var lines []string
	for _, mistake := range m[:min(len(m), most)] {
		lines = append(lines, mistake.String())
	}
	if len(m) > most {
		lines = append(lines, "and more")
	}
	return strings.Join(lines, "\n")
}

func (m Mistakes) orNil() error {
	if len(m) == 0 {
		return nil
	}
	m.sort()
	return m
}

func (m Mistakes) sort() {
	slices.SortFunc(m, func(a, b Mistake) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Field, b.Field), cmp.Compare(a.Message, b.Message))
	})
}
