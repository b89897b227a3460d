package cypress

import (
	"errors"
	"fmt"

	"go.ytsaurus.tech/yt/go/yterrors"
)

// Errorf makes a YTsaurus error.
func Errorf(code yterrors.ErrorCode, format string, args ...any) error {
	return &yterrors.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Refusef makes a YTsaurus error that has no code of its own.
func Refusef(format string, args ...any) error {
	return Errorf(yterrors.CodeGeneric, format, args...)
}

// Wrap nests one error in another, as servers do on the way out.
func Wrap(code yterrors.ErrorCode, message string, inner error) *yterrors.Error {
	var cause *yterrors.Error
	if !errors.As(inner, &cause) {
		cause = &yterrors.Error{Code: yterrors.CodeGeneric, Message: inner.Error()}
	}
	return &yterrors.Error{Code: code, Message: message, InnerErrors: []*yterrors.Error{cause}}
}

func notFound(missing step) error {
	if missing.attribute {
		return Errorf(yterrors.CodeResolveError, "Attribute %q is not found", missing.name)
	}
	return Errorf(yterrors.CodeResolveError, "Node has no child with key %q", missing.name)
}
