package version

import "testing"

func TestMeets(t *testing.T) {
	for _, tc := range []struct {
		build, required string
		met             bool
	}{
		{"v0.1.0", "", true},
		{"v0.1.0", ">= 0.30.0", true},
		{"devel", ">= 0.0.0-0", true},
		{"v0.1.0", "< 0.31.0", false},
		{"v0.1.0", "~0.30", false},
		{"v0.1.0", ">= 1.0.0", false},
		{"v1.2.0-rc.1", ">= 1.1.0", true},
		{"v1.2.0", "soon", false},
	} {
		if err := meets(tc.build, tc.required); (err == nil) != tc.met {
			t.Errorf("%s against %q: %v", tc.build, tc.required, err)
		}
	}
}
