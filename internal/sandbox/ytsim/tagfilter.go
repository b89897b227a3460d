package ytsim

import (
	"regexp"
	"slices"
)

var filterToken = regexp.MustCompile(`[^\s&|!()]+|\S`)

// matchTags evaluates a boolean formula over tags, such as "ssd & !(gpu | cold)". An empty one matches everything.
func matchTags(formula string, tags []string) (matches, valid bool) {
	f := tagFilter{tokens: filterToken.FindAllString(formula, -1), tags: tags}
	if len(f.tokens) == 0 {
		return true, true
	}
	matches = f.either()
	return matches, !f.broken && len(f.tokens) == 0
}

type tagFilter struct {
	tokens, tags []string
	broken       bool
}

func (f *tagFilter) accept(token string) bool {
	if len(f.tokens) == 0 || f.tokens[0] != token {
		return false
	}
	f.tokens = f.tokens[1:]
	return true
}

func (f *tagFilter) either() bool {
	result := f.both()
	for f.accept("|") {
		result = f.both() || result
	}
	return result
}

func (f *tagFilter) both() bool {
	result := f.operand()
	for f.accept("&") {
		result = f.operand() && result
	}
	return result
}

func (f *tagFilter) operand() bool {
	switch {
	case f.accept("!"):
		return !f.operand()
	case f.accept("("):
		result := f.either()
		f.broken = !f.accept(")") || f.broken
		return result
	case len(f.tokens) == 0 || slices.Contains([]string{"&", "|", ")"}, f.tokens[0]):
		f.broken = true
		return false
	}
	tag := f.tokens[0]
	f.tokens = f.tokens[1:]
	return tag == "%true" || slices.Contains(f.tags, tag)
}
