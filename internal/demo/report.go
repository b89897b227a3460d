package demo

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	"github.com/sauropod-operator/sauropod/internal/component"
	"github.com/sauropod-operator/sauropod/internal/sandbox/ytsim"
)

// restarted names the pods whose UID is gone.
func restarted(before, after map[types.UID]string) string {
	var names []string
	for uid, name := range before {
		if _, kept := after[uid]; !kept {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return fmt.Sprintf("nothing: all %d pods kept their UIDs", len(before))
	}
	slices.Sort(names)
	return fmt.Sprintf("%d of %d pods, by UID: %s", len(names), len(before), strings.Join(names, ", "))
}

func downtime(down ytsim.Downtime) string {
	var parts []string
	for _, service := range []struct {
		name string
		down time.Duration
	}{{"HTTP API", down.API}, {"writes", down.Writes}, {"dynamic tables", down.Tablets}, {"stored data", down.Data}} {
		if service.down > 0 {
			parts = append(parts, fmt.Sprintf("%s for %.1fs", service.name, max(service.down.Seconds(), 0.1)))
		}
	}
	if len(parts) == 0 {
		return "nothing"
	}
	return strings.Join(parts, ", ") + " (simulated)"
}

type field struct{ label, text string }

// held lists the held groups by reason, with what status says about the first of each.
func held(groups []ytv1.GroupStatus) []field {
	var firsts []ytv1.GroupStatus
	names := map[string][]string{}
	for _, group := range groups {
		if group.State != ytv1.GroupHeld {
			continue
		}
		id := group.Component + "/" + group.Name
		if reason, named := strings.CutSuffix(group.Reason, " "+id); named {
			group.Reason = reason + " these groups"
		}
		if names[group.Reason] == nil {
			firsts = append(firsts, group)
		}
		names[group.Reason] = append(names[group.Reason], strings.TrimSuffix(id, "/"+component.DefaultName))
	}
	var fields []field
	for _, first := range firsts {
		alike := names[first.Reason]
		fields = append(fields, field{"Held", strings.Join(alike, ", ")}, field{"  Why", first.Reason})
		if paths := first.Differences; len(paths) > 0 {
			text := alike[0] + ": " + paths[0]
			if len(paths) > 1 {
				text += ", and more"
			}
			fields = append(fields, field{"  Differs", text})
		}
		if first.Remedy != "" {
			fields = append(fields, field{"  Way out", alike[0] + ": " + first.Remedy})
		}
	}
	return fields
}

func seconds(duration time.Duration) string { return duration.Round(time.Second).String() }
