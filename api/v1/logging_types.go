package v1

import "k8s.io/apimachinery/pkg/api/resource"

// LogFormat is the format of a log's lines.
//
// +kubebuilder:validation:Enum=plain_text;json;yson
type LogFormat string

// The log formats.
const (
	LogFormatPlainText LogFormat = "plain_text"
	LogFormatJSON      LogFormat = "json"
	LogFormatYSON      LogFormat = "yson"
)

// LogLevel is the severity of a log message.
//
// +kubebuilder:validation:Enum=trace;debug;info;warning;error
type LogLevel string

// The log levels.
const (
	LogLevelTrace   LogLevel = "trace"
	LogLevelDebug   LogLevel = "debug"
	LogLevelInfo    LogLevel = "info"
	LogLevelWarning LogLevel = "warning"
	LogLevelError   LogLevel = "error"
)

// LogCompression is the compression of a log file.
//
// +kubebuilder:validation:Enum=none;gzip;zstd
type LogCompression string

// The compression methods.
const (
	LogCompressionNone LogCompression = "none"
	LogCompressionGzip LogCompression = "gzip"
	LogCompressionZstd LogCompression = "zstd"
)

// LogWriterType is where a text log goes.
//
// +kubebuilder:validation:Enum=file;stderr
type LogWriterType string

// The places for a text log.
const (
	LogWriterFile   LogWriterType = "file"
	LogWriterStderr LogWriterType = "stderr"
)

// CategoriesFilterType says whether a filter keeps or drops its categories.
//
// +kubebuilder:validation:Enum=exclude;include
type CategoriesFilterType string

// The kinds of filter.
const (
	CategoriesExclude CategoriesFilterType = "exclude"
	CategoriesInclude CategoriesFilterType = "include"
)

// LoggerSpec holds what text and structured logs have in common.
type LoggerSpec struct {
	// Name of the log, which becomes a part of its file name.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name,omitempty"`

	// Format of the lines.
	// +kubebuilder:default=plain_text
	Format LogFormat `json:"format,omitempty"`

	// The least severe level to write.
	// +kubebuilder:default=info
	MinLogLevel LogLevel `json:"minLogLevel,omitempty"`

	// Compression of the file.
	// +kubebuilder:default=none
	Compression LogCompression `json:"compression,omitempty"`

	// Names rotated files by time instead of by number.
	// +kubebuilder:default=false
	UseTimestampSuffix bool `json:"useTimestampSuffix,omitempty"`

	// Exports metrics on how much each logging statement writes.
	EnableAnchorProfiling *bool `json:"enableAnchorProfiling,omitempty"`

	// When to start a new file, and how many to keep.
	RotationPolicy *LogRotationPolicy `json:"rotationPolicy,omitempty"`

	// Which categories of message to write.
	CategoriesFilter *CategoriesFilter `json:"categoriesFilter,omitempty"`
}

// TextLoggerSpec is a log for people to read.
type TextLoggerSpec struct {
	LoggerSpec `json:",inline"`

	// Where the log goes. Files are in the first Logs location, or else in /var/log.
	WriterType LogWriterType `json:"writerType,omitempty"`
}

// StructuredLoggerSpec is a log for programs to read.
type StructuredLoggerSpec struct {
	LoggerSpec `json:",inline"`

	// The one category to write. Set either this or categoriesFilter.
	Category string `json:"category,omitempty"`

	// Delivers the log to a table through the timbertruck sidecar.
	EnableDelivery *bool `json:"enableDelivery,omitempty"`
}

// LogRotationPolicy says when to start a new log file and how many to keep.
type LogRotationPolicy struct {
	// Age at which a file is rotated.
	RotationPeriodMilliseconds *int64 `json:"rotationPeriodMilliseconds,omitempty"`

	// Size at which a file is rotated.
	MaxSegmentSize *resource.Quantity `json:"maxSegmentSize,omitempty"`

	// Total size above which the oldest files are deleted.
	MaxTotalSizeToKeep *resource.Quantity `json:"maxTotalSizeToKeep,omitempty"`

	// Number of files above which the oldest are deleted.
	MaxSegmentCountToKeep *int64 `json:"maxSegmentCountToKeep,omitempty"`
}

// CategoriesFilter picks log messages by category.
type CategoriesFilter struct {
	// Whether to write only these categories (include) or all others (exclude).
	Type CategoriesFilterType `json:"type,omitempty"`

	// Names of the categories.
	// +kubebuilder:validation:MinItems=1
	Values []string `json:"values,omitempty"`
}

// TimbertruckSpec sets up the sidecar that delivers structured logs to tables.
type TimbertruckSpec struct {
	// Image of the sidecar.
	Image string `json:"image,omitempty"`

	// Cypress directory for the tables. If unset, //sys/admin/logs.
	DirectoryPath string `json:"directoryPath,omitempty"`
}
