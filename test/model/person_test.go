package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sauropod-operator/sauropod/internal/component"
)

const (
	personLogin   = "alice"
	personComment = "checking the disks"
	safeModePath  = "//sys/@config/enable_safe_mode"
)

// person is what the cluster's owner has written and set.
type person struct {
	manifest *manifest
	earlier  []*manifest
	safeMode bool
	// flagged is the address of the node with the person's maintenance request.
	flagged string
}

// ownSafeMode is a person's safe mode. While ours is owed, nobody could tell the two apart.
type ownSafeMode struct{}

func (ownSafeMode) do(w *world) {
	if !w.book.Debts.SafeMode && !w.person.safeMode {
		_, err := w.yt.Do(personLogin, "set", map[string]any{"path": safeModePath}, true)
		w.person.safeMode = err == nil
	}
}

// endSafeMode is the person's last act, since schedulers and migrations cannot work in safe mode.
type endSafeMode struct{}

func (endSafeMode) do(w *world) {
	w.run(patience, func() bool {
		if on, err := w.yt.Get(safeModePath); err == nil && on != true {
			w.violate("a person's safe mode is gone")
		}
		_, err := w.yt.Do(personLogin, "set", map[string]any{"path": safeModePath}, false)
		return err == nil
	})
}

// ownMaintenance is a person's request on the first exec node, of the type that our drains use.
type ownMaintenance struct{}

func (ownMaintenance) do(w *world) {
	if w.person.flagged != "" {
		return
	}
	address := w.group(component.ExecNode.Default()).workload.spec.revision.Instances.Address(0)
	request := map[string]any{"component": "cluster_node", "address": address, "type": "disable_scheduler_jobs", "comment": personComment}
	if _, err := w.yt.Do(personLogin, "add_maintenance", request, nil); err == nil {
		w.person.flagged = address
	}
}

func (w *world) expectPersonsRequest() {
	if w.person.flagged != "" {
		requests, err := w.yt.Get("//sys/cluster_nodes/" + w.person.flagged + "/@maintenance_requests")
		if !strings.Contains(fmt.Sprint(requests), personComment) {
			w.violate("a person's maintenance request is gone: %v, %v", requests, err)
		}
	}
}

// followRemedies does what status asks for when the spec cannot be reached: it allows everything, gives all groups
// the newest version, and adds room.
type followRemedies struct{}

func (followRemedies) do(w *world) {
	allow{Group: "Everything"}.do(w)
	steer{Of: component.DataNode, RecreateVolumes: true}.do(w)
	w.apply(func(d draft) {
		d.CoreImage = coreRepository + slices.Max(versions)
		for _, g := range component.Groups(d.YtsaurusSpec) {
			if g.Kind.Info().Core {
				g.Instance.Image = ""
			}
		}
		d.instance(component.DataNode).InstanceCount = max(d.instance(component.DataNode).InstanceCount, 4)
		masters := &d.instance(component.Master).VolumeClaimTemplates[0].Spec
		masters.Resources.Requests = storage(slices.Max(masterSizes))
	})
}
