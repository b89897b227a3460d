package model

import (
	"os"
	"runtime/debug"
	"testing"
)

func TestMain(m *testing.M) {
	// Passes leave little but garbage, so the heap is small and would be collected all the time.
	debug.SetGCPercent(400)
	os.Exit(m.Run())
}
