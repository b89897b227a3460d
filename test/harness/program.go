package harness

import "testing"

// Program returns the path of the sauropod program, which is built on first use.
func Program(t testing.TB) string {
	t.Helper()
	path, err := binary()
	if err != nil {
		t.Fatal(err)
	}
	return path
}
