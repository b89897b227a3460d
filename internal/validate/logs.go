package validate

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	ytv1 "github.com/sauropod-operator/sauropod/api/v1"
	"github.com/sauropod-operator/sauropod/internal/component"
)

func (c *checker) logs(g component.Group) {
	// Text and structured logs share one map of writers in the config.
	names := c.textLoggers(g.Path.Child("loggers"), g.Instance.Loggers)
	for i, logger := range g.Instance.StructuredLoggers {
		at := g.Path.Child("structuredLoggers").Index(i)
		c.logger(at, &logger.LoggerSpec, names)
		switch filter := logger.CategoriesFilter; {
		case logger.Category != "" && filter != nil:
			c.add(field.Forbidden(at, "set either category or categoriesFilter, not both"))
		case logger.Category == "" && filter == nil:
			c.required(at.Child("category"), "set category or categoriesFilter")
		case filter != nil && (filter.Type == "" || len(filter.Values) == 0):
			c.required(at.Child("categoriesFilter"), "both type (include or exclude) and values")
		}
	}

	own := c.ownTimbertruck(g)
	c.timbertruck(g.Path.Child("timbertruck"), own)
	if own != nil && len(g.Instance.StructuredLoggers) == 0 {
		c.required(g.Path.Child("structuredLoggers"), "timbertruck has nothing else to deliver")
	}
	if c.deliversLogs(g) {
		c.needsLocations(g, ytv1.LocationLogs)
		none := &ytv1.TimbertruckSpec{}
		if cmp.Or(own, none).Image == "" && cmp.Or(c.spec.Timbertruck, none).Image == "" {
			c.required(specPath.Child("timbertruck", "image"), "%s delivers logs", g.Path)
		}
	}
}

// textLoggers returns the loggers' names.
func (c *checker) textLoggers(at *field.Path, loggers []ytv1.TextLoggerSpec) map[string]*field.Path {
	names := map[string]*field.Path{}
	for i, logger := range loggers {
		c.logger(at.Index(i), &logger.LoggerSpec, names)
	}
	return names
}

func (c *checker) logger(at *field.Path, logger *ytv1.LoggerSpec, names map[string]*field.Path) {
	switch name := logger.Name; {
	case name == "":
		c.required(at.Child("name"), "")
	case strings.Contains(name, "/") || strings.ContainsFunc(name, unicode.IsControl):
		c.invalid(at.Child("name"), name, "becomes a part of a file name, so must not contain slashes or control characters")
	default:
		unique(c, names, name, at.Child("name"), name)
	}
	if policy, at := logger.RotationPolicy, at.Child("rotationPolicy"); policy != nil {
		c.size(at.Child("maxSegmentSize"), policy.MaxSegmentSize)
		c.size(at.Child("maxTotalSizeToKeep"), policy.MaxTotalSizeToKeep)
		notNegative(c, at.Child("maxSegmentCountToKeep"), policy.MaxSegmentCountToKeep)
		notNegative(c, at.Child("rotationPeriodMilliseconds"), policy.RotationPeriodMilliseconds)
	}
}

func (c *checker) timbertruck(at *field.Path, sidecar *ytv1.TimbertruckSpec) {
	if sidecar == nil {
		return
	}
	c.image(at.Child("image"), sidecar.Image)
	if dir := sidecar.DirectoryPath; dir != "" &&
		(!strings.HasPrefix(dir, "//") || strings.HasSuffix(dir, "/") || strings.ContainsFunc(dir, unicode.IsControl)) {
		c.invalid(at.Child("directoryPath"), dir, "must be a Cypress path such as //sys/admin/logs")
	}
}

func (c *checker) ownTimbertruck(g component.Group) *ytv1.TimbertruckSpec {
	if g.Kind != component.Master {
		return nil
	}
	return c.cellOf(g).Timbertruck
}

// deliversLogs follows enableDelivery if any logger sets it. Otherwise a master with a timbertruck delivers all.
func (c *checker) deliversLogs(g component.Group) bool {
	loggers := g.Instance.StructuredLoggers
	if slices.ContainsFunc(loggers, func(l ytv1.StructuredLoggerSpec) bool { return l.EnableDelivery != nil }) {
		return slices.ContainsFunc(loggers, func(l ytv1.StructuredLoggerSpec) bool { return ptr.Deref(l.EnableDelivery, false) })
	}
	return len(loggers) > 0 && c.ownTimbertruck(g) != nil
}
