package ytconfig

import (
	"cmp"
	"slices"

	"k8s.io/utils/ptr"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	"github.com/sauropod-operator/sauropod/internal/component"
)

// LogDelivery says which structured logs of a group the timbertruck sidecar delivers, and where.
type LogDelivery struct {
	Image string
	// Directory is the Cypress directory of the queues.
	Directory string
	Logs      []DeliveredLog
}

// DeliveredLog goes to the queue <directory>/<Name>/queue.
type DeliveredLog struct {
	Name   string
	logger ytv1.LoggerSpec
}

// LogDeliveryOf returns nil for a group that delivers no log.
func LogDeliveryOf(spec *ytv1.YtsaurusSpec, group component.Group) *LogDelivery {
	if group.Instance == nil {
		return nil
	}
	var own *ytv1.TimbertruckSpec
	if cell := MasterCell(spec, group); cell != nil {
		own = cell.Timbertruck
	}
	loggers := group.Instance.StructuredLoggers
	explicit := slices.ContainsFunc(loggers, func(l ytv1.StructuredLoggerSpec) bool { return l.EnableDelivery != nil })
	var logs []DeliveredLog
	for _, logger := range loggers {
		if ptr.Deref(logger.EnableDelivery, !explicit && own != nil) {
			logs = append(logs, DeliveredLog{Name: serviceName(group.Kind) + "-" + logger.Name, logger: logger.LoggerSpec})
		}
	}
	if len(logs) == 0 {
		return nil
	}
	first, second := ptr.Deref(own, ytv1.TimbertruckSpec{}), ptr.Deref(spec.Timbertruck, ytv1.TimbertruckSpec{})
	return &LogDelivery{
		Image:     cmp.Or(first.Image, second.Image),
		Directory: cmp.Or(first.DirectoryPath, second.DirectoryPath, "//sys/admin/logs"),
		Logs:      logs,
	}
}
