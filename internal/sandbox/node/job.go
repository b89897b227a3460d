package node

import (
	"context"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/sauropod-operator/sauropod/internal/sandbox/script"
)

const (
	exitCannotStart = 128
	maxLogInMessage = 2048 // As much of the log as a kubelet falls back to.
	// A command that ends sooner is never shown as running, which saves a write.
	briefRun = 500 * time.Millisecond
)

// runToCompletion runs a Job's pod. Half of JobRun passes before its command starts, and the
// command runs within the other half.
func (p *pod) runToCompletion(ctx context.Context) {
	half := p.ns.currentDelays().JobRun / 2
	container, ok := p.prepare(ctx, half)
	if !ok {
		return
	}
	for s := (state{stage: running}); ctx.Err() == nil; {
		s.started, s.ready = time.Now(), true
		result := p.runCommand(ctx, container, s)
		if !sleep(ctx, half-time.Since(s.started)) {
			return
		}
		message := result.Message
		if message == "" && result.ExitCode != 0 && p.main().TerminationMessagePolicy == corev1.TerminationMessageFallbackToLogsOnError {
			message = result.Output[max(0, len(result.Output)-maxLogInMessage):]
		}
		message = strings.ToValidUTF8(message, "")
		if result.ExitCode == 0 || p.Spec.RestartPolicy == corev1.RestartPolicyNever {
			p.show(ctx, s.ended(finished, result.ExitCode, message))
			return
		}
		s = p.backOff(ctx, s.ended(backingOff, result.ExitCode, message))
	}
}

func (p *pod) runCommand(ctx context.Context, container script.Container, s state) script.Result {
	done := make(chan script.Result, 1)
	go func() {
		result, err := p.node.scripts.Run(ctx, container, p.ns.ytsaurus().Exec)
		if err != nil {
			result = script.Result{ExitCode: exitCannotStart, Output: err.Error(), Message: err.Error()}
		}
		run := JobRun{Job: workloadOf(p.Pod), Pod: p.Name, Image: container.Image, Finished: time.Now(), Result: result}
		p.ns.write(func() { p.ns.jobRuns = append(p.ns.jobRuns, run) })
		done <- result
	}()
	select {
	case result := <-done:
		return result
	case <-time.After(briefRun):
		p.show(ctx, s)
		return <-done
	}
}
