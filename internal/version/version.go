// Package version says which build this is.
package version

import (
	"runtime/debug"
	"sync"
)

// version is set by a release build:
//
//	go build -ldflags "-X github.com/sauropod-operator/sauropod/internal/version.version=v1.2.3"
var version string

// String returns the release, or else what Go has recorded of the module: a tag, or the commit's time and hash.
func String() string {
	if version != "" {
		return version
	}
	return recorded()
}

var recorded = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
})
