package sandbox_test

import (
	"fmt"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// job runs a script, and returns the name of its first pod.
func (f fixture) job(restartPolicy corev1.RestartPolicy, script string) (pod string) {
	f.Helper()
	create(f, f.core.Secrets(f.ns).Create, "metadata: {name: secret}\nstringData: {TOKEN: 't $(POD)', password: /scripts}")
	create(f, f.core.ConfigMaps(f.ns).Create, fmt.Sprintf("metadata: {name: scripts}\ndata: {main.sh: %q}", script))
	create(f, box.Client().BatchV1().Jobs(f.ns).Create, fmt.Sprintf(`
metadata: {name: job}
spec:
  backoffLimit: 2
  template:
    spec:
      restartPolicy: %s
      containers:
      - name: init
        image: "%s"
        command: [/bin/bash, -eu, /scripts/main.sh]
        args: [$(POD), $$(POD), $(UNKNOWN)]
        terminationMessagePolicy: FallbackToLogsOnError
        envFrom: [{secretRef: {name: secret}}]
        env:
        - {name: RESULT, value: /dev/termination-log}
        - {name: YT_DRIVER_CONFIG_PATH, value: /config/client.yson}
        - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
        - {name: PASSWORD, valueFrom: {secretKeyRef: {name: secret, key: password}}}
        volumeMounts:
        - {name: scripts, mountPath: /scripts}
        - {name: config, mountPath: /config}
        - {name: secret, mountPath: /config/key, subPath: password}
      volumes:
      - {name: scripts, configMap: {name: scripts}}
      - {name: config, configMap: {name: config, optional: true}}
      - {name: secret, secret: {secretName: secret}}
`, restartPolicy, image))
	f.eventually("the Job's pod", func() bool {
		pods, err := f.core.Pods(f.ns).List(f.Context(), metav1.ListOptions{LabelSelector: "job-name=job"})
		f.check(err)
		if len(pods.Items) > 0 {
			pod = pods.Items[0].Name
		}
		return pod != ""
	})
	return pod
}

func inPhase(phase corev1.PodPhase) func(*corev1.Pod) bool {
	return func(pod *corev1.Pod) bool { return pod.Status.Phase == phase }
}

func TestJobRunsItsScriptAgainstTheCluster(t *testing.T) {
	f := newFixture(t)
	f.cluster()
	name := f.job(corev1.RestartPolicyOnFailure, `
until yt create map_node //from-job >/dev/null 2>&1; do sleep 1; done
printf '%s|' "$@" "$TOKEN" "$PASSWORD" "$(<"${YT_DRIVER_CONFIG_PATH%/*}/key")"
printf done >"$RESULT"`)
	pod := f.pod(name, inPhase(corev1.PodSucceeded))
	if got := pod.Status.ContainerStatuses[0].State.Terminated.Message; got != "done" {
		t.Errorf("the message is %q", got)
	}
	want := name + "|$(POD)|$(UNKNOWN)|t $(POD)|/scripts|/scripts|"
	if runs := box.JobRuns(f.ns); len(runs) != 1 || runs[0].Job != "job" || runs[0].Output != want {
		t.Errorf("got %+v, want one run with the output %q", runs, want)
	}
	if _, err := box.YTsaurus(f.ns).Do("root", "get", map[string]any{"path": "//from-job"}, nil); err != nil {
		t.Error(err)
	}
	await(f, box.Client().BatchV1().Jobs(f.ns).Get, "job", func(job *batchv1.Job) bool { return job.Status.CompletionTime != nil })
}

func TestFailingJobIsRetriedInPlaceUntilItsLimit(t *testing.T) {
	f := newFixture(t)
	name := f.job(corev1.RestartPolicyOnFailure, "exit 7")
	await(f, box.Client().BatchV1().Jobs(f.ns).Get, "job", func(job *batchv1.Job) bool {
		return len(job.Status.Conditions) > 0 && job.Status.Conditions[0].Reason == batchv1.JobReasonBackoffLimitExceeded
	})
	if runs := box.JobRuns(f.ns); len(runs) < 3 || runs[2].Pod != name || runs[2].ExitCode != 7 {
		t.Errorf("got %+v, want three failures in %s", runs, name)
	}
}

func TestFailedPodReportsItsLog(t *testing.T) {
	f := newFixture(t)
	pod := f.pod(f.job(corev1.RestartPolicyNever, "echo no luck >&2; exit 7"), inPhase(corev1.PodFailed))
	if exit := pod.Status.ContainerStatuses[0].State.Terminated; exit.ExitCode != 7 || !strings.Contains(exit.Message, "no luck") {
		t.Errorf("got %+v", exit)
	}
}

func TestDeletingAPodKillsItsScript(t *testing.T) {
	f := newFixture(t)
	name := f.job(corev1.RestartPolicyNever, "sleep inf")
	f.pod(name, inPhase(corev1.PodRunning))
	f.deletePod(name)
	f.eventually("the script's end", func() bool {
		runs := box.JobRuns(f.ns)
		return len(runs) > 0 && runs[0].ExitCode == 137
	})
}
