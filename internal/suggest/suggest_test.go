package suggest

import "testing"

func TestNearest(t *testing.T) {
	known := []string{"test", "text", "default", "instanceCount", "minReadyInstanceCount", "ui"}
	for word, want := range map[string]string{
		"tset":          "test",
		"tezt":          "test", // As close to "text", which is later in the alphabet.
		"DEFAULT":       "default",
		"instancecuont": "instanceCount",
		"production":    "",
		"xy":            "",
		"":              "",
	} {
		if got, ok := Nearest(word, known); got != want || ok != (want != "") {
			t.Errorf("Nearest(%q) = %q, %t; want %q", word, got, ok, want)
		}
	}
}
