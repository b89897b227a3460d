package configtree

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing/iotest"
	"unicode/utf8"

	"go.ytsaurus.tech/yt/go/yson"
)

var (
	errSyntax       = errors.New("not valid YSON")
	errDuplicateKey = errors.New("a key is repeated in its map")
	errNumberRange  = errors.New("a number is out of range")
)

func parseYSON(text string) (any, error) {
	// The final space ends a last literal, so that the reader runs dry only where the text is incomplete.
	padded := text + " "
	tree, err := readDocument(yson.NewReaderFromBytes([]byte(padded)))
	if err == nil {
		return tree, nil
	}

	// The SDK's errors quote the text and have no position. Feeding it byte by byte shows where it stops.
	source := strings.NewReader(padded)
	_, _ = readDocument(yson.NewReader(iotest.OneByteReader(source)))
	offset := max(0, len(text)-source.Len())
	switch {
	case errors.Is(err, strconv.ErrRange):
		err = errNumberRange
	case errors.Is(err, errTooDeep), errors.Is(err, errDuplicateKey):
	case offset == len(text):
		err = fmt.Errorf("%w: the text ends too early", errSyntax)
	default:
		err = errSyntax
	}
	before := text[:offset]
	line := strings.Count(before, "\n") + 1
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	return nil, fmt.Errorf("line %d, column %d: %w", line, column, err)
}

func readDocument(r *yson.Reader) (any, error) {
	tree, err := readValue(r, 0)
	if err != nil {
		return nil, err
	}
	return tree, r.CheckFinish()
}

func readValue(r *yson.Reader, depth int) (any, error) {
	event, err := r.Next(false)
	if err != nil {
		return nil, err
	}
	if event == yson.EventLiteral {
		return literal(r), nil
	}
	if depth == MaxDepth {
		return nil, errTooDeep
	}
	switch event {
	case yson.EventBeginMap:
		return readMap(r, depth+1)
	case yson.EventBeginList:
		return readList(r, depth+1)
	case yson.EventBeginAttrs:
		return readAttributed(r, depth)
	}
	return nil, errSyntax
}

func literal(r *yson.Reader) any {
	switch r.Type() {
	case yson.TypeString:
		return r.String()
	case yson.TypeBool:
		return r.Bool()
	case yson.TypeInt64:
		return r.Int64()
	case yson.TypeUint64:
		return r.Uint64()
	case yson.TypeFloat64:
		return double(r.Float64())
	}
	return nil
}

func double(value float64) any {
	if math.IsNaN(value) {
		return NaN{}
	}
	return value
}

func readAttributed(r *yson.Reader, depth int) (any, error) {
	attributes, err := readMap(r, depth+1)
	if err != nil {
		return nil, err
	}
	value, err := readValue(r, depth)
	if err != nil || len(attributes) == 0 {
		return value, err
	}
	return &yson.ValueWithAttrs{Attrs: attributes, Value: value}, nil
}

func readMap(r *yson.Reader, depth int) (map[string]any, error) {
	entries := map[string]any{}
	for {
		more, err := r.NextKey()
		if err != nil {
			return nil, err
		}
		if !more {
			_, err = r.Next(false)
			return entries, err
		}
		key := r.String()
		if _, repeated := entries[key]; repeated {
			return nil, errDuplicateKey
		}
		if entries[key], err = readValue(r, depth); err != nil {
			return nil, err
		}
	}
}

func readList(r *yson.Reader, depth int) ([]any, error) {
	items := []any{}
	for {
		more, err := r.NextListItem()
		if err != nil {
			return nil, err
		}
		if !more {
			_, err = r.Next(false)
			return items, err
		}
		item, err := readValue(r, depth)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
}
