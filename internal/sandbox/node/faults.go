package node

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// KillPod deletes a pod as an accident would, so that its stop is not held against the operator.
// It returns once the process has ended.
func (n *Node) KillPod(ctx context.Context, namespace, name string) error {
	p := n.namespace(namespace).pod(name)
	if p == nil {
		return fmt.Errorf("there is no pod %s/%s to kill", namespace, name)
	}
	p.killed.Store(true)
	if err := n.client.CoreV1().Pods(namespace).Delete(ctx, name, *metav1.NewPreconditionDeleteOptions(string(p.UID))); err != nil {
		return err
	}
	select {
	case <-p.halted:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// CrashLoop crashes a running pod, and every later pod of that name with the same image and server
// config. It returns once the process has ended.
func (n *Node) CrashLoop(ctx context.Context, namespace, name string) error {
	ns := n.namespace(namespace)
	victim := read(ns, func() *pod {
		p := ns.pods[name]
		if p == nil || p.running == nil {
			return nil
		}
		if !ns.crashing[*p.running] {
			ns.crashing[*p.running] = true
			p.crash <- struct{}{}
		}
		return p
	})
	if victim == nil {
		return fmt.Errorf("there is no running pod %s/%s to crash", namespace, name)
	}
	ns.await(ctx, func() bool { return read(ns, func() bool { return victim.running == nil }) })
	return ctx.Err()
}

// SetUnschedulable keeps the pods that refuse picks from getting a node. It replaces the
// namespace's earlier rule, and nil lifts it. Pods that have a node keep it.
func (n *Node) SetUnschedulable(namespace string, refuse func(*corev1.Pod) bool) {
	ns := n.namespace(namespace)
	ns.write(func() { ns.unschedulable = refuse })
	ns.notify()
}

// LimitPods is SetUnschedulable with the rule that a StatefulSet has room for only its first count pods.
func (n *Node) LimitPods(namespace, statefulSet string, count int) {
	n.SetUnschedulable(namespace, func(pod *corev1.Pod) bool { return workloadOf(pod) == statefulSet && ordinalOf(pod) >= count })
}
