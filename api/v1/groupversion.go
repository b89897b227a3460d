// Package v1 holds the Ytsaurus resource of the API group cluster.ytsaurus.tech.
//
// +kubebuilder:object:generate=true
// +groupName=cluster.ytsaurus.tech
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Kind is the kind of the one resource in this package.
const Kind = "Ytsaurus"

// GroupVersion is the API group and version of the resource.
var GroupVersion = schema.GroupVersion{Group: "cluster.ytsaurus.tech", Version: "v1"}

// AddToScheme registers the resource with a scheme.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &Ytsaurus{}, &YtsaurusList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
