package kube

import (
	"net/http"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
)

// NewMapper is the manager's MapperProvider. A cache that is limited to namespaces asks for a kind's mapping on every
// read, which would be half the cost of a pass, so the answers are remembered.
func NewMapper(config *rest.Config, httpClient *http.Client) (meta.RESTMapper, error) {
	mapper, err := apiutil.NewDynamicRESTMapper(config, httpClient)
	if err != nil {
		return nil, err
	}
	return &rememberingMapper{RESTMapper: mapper}, nil
}

type rememberingMapper struct {
	meta.RESTMapper
	mappings sync.Map // From schema.GroupVersionKind to *meta.RESTMapping.
}

func (m *rememberingMapper) RESTMapping(kind schema.GroupKind, versions ...string) (*meta.RESTMapping, error) {
	gvk := kind.WithVersion(strings.Join(versions, ","))
	if mapping, ok := m.mappings.Load(gvk); ok {
		return mapping.(*meta.RESTMapping), nil
	}
	mapping, err := m.RESTMapper.RESTMapping(kind, versions...)
	if err == nil {
		m.mappings.Store(gvk, mapping)
	}
	return mapping, err
}
