package node

import (
	"context"
	"fmt"
	"io/fs"
	"maps"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/sauropod-operator/sauropod/internal/sandbox/script"
)

// sources reads the ConfigMaps and Secrets of one namespace from the caches.
type sources struct {
	node      *Node
	namespace string
	// fresh, if set, is the context in which objects that can change are read from the API server,
	// so that a pod never starts on content from before its creation.
	fresh context.Context
}

// source names a ConfigMap or a Secret.
type source struct {
	secret   bool
	name     string
	optional *bool
}

func (s sources) data(from source) (map[string][]byte, error) {
	get := s.configMap
	if from.secret {
		get = s.secret
	}
	data, err := get(from.name)
	if apierrors.IsNotFound(err) && ptr.Deref(from.optional, false) {
		return nil, nil
	}
	return data, err
}

func (s sources) configMap(name string) (map[string][]byte, error) {
	object, err := s.node.configMaps.ConfigMaps(s.namespace).Get(name)
	if s.fresh != nil && (err != nil || !ptr.Deref(object.Immutable, false)) {
		object, err = s.node.client.CoreV1().ConfigMaps(s.namespace).Get(s.fresh, name, metav1.GetOptions{})
	}
	if err != nil {
		return nil, err
	}
	data := map[string][]byte{}
	maps.Copy(data, object.BinaryData)
	for key, text := range object.Data {
		data[key] = []byte(text)
	}
	return data, nil
}

func (s sources) secret(name string) (map[string][]byte, error) {
	object, err := s.node.secrets.Secrets(s.namespace).Get(name)
	if s.fresh != nil {
		object, err = s.node.client.CoreV1().Secrets(s.namespace).Get(s.fresh, name, metav1.GetOptions{})
	}
	if err != nil {
		return nil, err
	}
	return object.Data, nil
}

// pick takes one key from a source's data. Only an optional source may lack it.
func (from source) pick(data map[string][]byte, key string) (value []byte, found bool, err error) {
	if value, found = data[key]; !found && !ptr.Deref(from.optional, false) {
		err = fmt.Errorf("%q has no key %q", from.name, key)
	}
	return value, found, err
}

// files is a volume's content by relative path. Volumes of other kinds are empty.
func (s sources) files(volume corev1.Volume) (map[string]script.File, error) {
	files := map[string]script.File{}
	add := func(from source, items []corev1.KeyToPath, defaultMode *int32) error {
		data, err := s.data(from)
		if err != nil {
			return err
		}
		if len(items) == 0 {
			for key := range data {
				items = append(items, corev1.KeyToPath{Key: key, Path: key})
			}
		}
		for _, item := range items {
			content, found, err := from.pick(data, item.Key)
			if err != nil {
				return err
			}
			if found {
				files[item.Path] = script.File{Content: content, Mode: fs.FileMode(ptr.Deref(item.Mode, *defaultMode))}
			}
		}
		return nil
	}

	if v := volume.ConfigMap; v != nil {
		return files, add(source{name: v.Name, optional: v.Optional}, v.Items, v.DefaultMode)
	}
	if v := volume.Secret; v != nil {
		return files, add(source{secret: true, name: v.SecretName, optional: v.Optional}, v.Items, v.DefaultMode)
	}
	for _, part := range ptr.Deref(volume.Projected, corev1.ProjectedVolumeSource{}).Sources {
		var err error
		if v := part.ConfigMap; v != nil {
			err = add(source{name: v.Name, optional: v.Optional}, v.Items, volume.Projected.DefaultMode)
		} else if v := part.Secret; v != nil {
			err = add(source{secret: true, name: v.Name, optional: v.Optional}, v.Items, volume.Projected.DefaultMode)
		}
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
