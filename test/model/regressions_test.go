package model

import "testing"

// finds are the shrunk sequences that have failed.
var finds = map[string]sequence{
	"a master is broken by an edit that a major upgrade overtakes": {
		nowhere{Of: "Master"}, until{}, image{Version: "25.2.0"},
	},
	"a migration waits for a tablet node that only a later wave mends": {
		nowhere{Of: "TabletNode"}, until{}, steer{Of: "TabletNode", Hold: true},
	},
}

func TestRegressions(t *testing.T) {
	for name, s := range finds {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if err := s.check(mustRun(t)); err != nil {
				t.Error(err)
			}
		})
	}
}
