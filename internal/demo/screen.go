package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mitchellh/go-wordwrap"
	"golang.org/x/term"
)

const (
	columns    = 80
	labelWidth = 11
	indent     = "  "

	eraseLine, bold, regular = "\r\x1b[K", "\x1b[1m", "\x1b[0m"
)

// Screen lays out the demo's text. Whatever it is given stays text.
type Screen struct {
	out io.Writer
	// width leaves the last column free, since terminals differ on when they wrap.
	width            int
	terminal, styled bool
	used             bool
	// activity is the progress that was shown last.
	activity string
}

// NewScreen redraws one line of progress if out is a terminal, and prints plain lines otherwise.
func NewScreen(out io.Writer) *Screen {
	s := &Screen{out: out, width: columns - 1}
	if file, ok := out.(*os.File); ok && os.Getenv("TERM") != "dumb" {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil {
			s.terminal, s.styled = true, os.Getenv("NO_COLOR") == ""
			if width > columns/4 {
				s.width = min(width, columns) - 1
			}
		}
	}
	return s
}

// Heading starts a section.
func (s *Screen) Heading(text string) {
	if s.used {
		s.line("")
	}
	if text = printable(text); s.styled {
		text = bold + text + regular
	}
	s.line(text)
}

// Say prints a paragraph.
func (s *Screen) Say(text string) { s.wrap(indent, text) }

// Field prints a paragraph beside a label.
func (s *Screen) Field(label, text string) {
	s.wrap(fmt.Sprintf("%s%-*s", indent, labelWidth, label), text)
}

// Commands prints lines to be copied, which are never broken.
func (s *Screen) Commands(commands ...string) {
	s.line("")
	for _, command := range commands {
		s.line(indent + indent + printable(command))
	}
	s.line("")
}

// Write prints each line as a paragraph.
func (s *Screen) Write(text []byte) (int, error) {
	for line := range strings.Lines(string(text)) {
		s.Say(strings.TrimSpace(line))
	}
	return len(text), nil
}

// Progress says what goes on now. A pipe gets a line for each new activity, without the count.
func (s *Screen) Progress(elapsed time.Duration, activity, count string) {
	text := fmt.Sprintf("%s%5s  ", indent, seconds(elapsed))
	switch {
	case s.terminal:
		_, _ = io.WriteString(s.out, eraseLine+s.cut(text+count+"  "+activity))
	case activity != s.activity:
		s.line(s.cut(text + activity))
	}
	s.activity = activity
}

// failure ends the line of progress, and makes an error fit to print.
func (s *Screen) failure(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	s.line("")
	if ctx.Err() != nil {
		return errors.New("interrupted before the demo had finished")
	}
	return errors.New(printable(strings.ReplaceAll(err.Error(), "\n", "; ")))
}

func (s *Screen) cut(text string) string {
	letters := []rune(printable(text))
	if len(letters) > s.width {
		return string(letters[:s.width-len("...")]) + "..."
	}
	return string(letters)
}

func (s *Screen) wrap(lead, text string) {
	for line := range strings.SplitSeq(wordwrap.WrapString(printable(text), uint(s.width-len(lead))), "\n") {
		s.line(strings.TrimRight(lead+line, " "))
		lead = strings.Repeat(" ", len(lead))
	}
}

func (s *Screen) line(text string) {
	if s.terminal {
		text = eraseLine + text
	}
	s.used, s.activity = true, ""
	_, _ = fmt.Fprintln(s.out, text)
}

// printable replaces all that a terminal would not just print.
func printable(text string) string {
	return strings.Map(func(letter rune) rune {
		if strconv.IsPrint(letter) {
			return letter
		}
		return utf8.RuneError
	}, text)
}

var plainWord = regexp.MustCompile(`^[\w./-]+$`)

func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
