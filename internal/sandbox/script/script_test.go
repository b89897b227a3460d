package script

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sauropod-operator/sauropod/internal/sandbox/ytsim"
)

func newRunner(t testing.TB) *Runner {
	t.Helper()
	runner, err := NewRunner(t.TempDir(), []string{"yt"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { runner.Close() })
	return runner
}

func container(script string, command ...string) Container {
	if command == nil {
		command = []string{"/bin/bash", "-eu", "/config/main.sh"}
	}
	return Container{
		Image:   "yt:1",
		Command: command,
		Env:     map[string]string{"RESULT": "/dev/termination-log", "LOG": "/logs/it's here.log", "OTHER": "/configuration"},
		DataEnv: map[string]string{"PASSWORD": "/config"},
		Mounts:  []string{"/config", "/logs/"},
		Files: map[string]File{
			"/config/main.sh":     {Content: []byte(script), Mode: 0o500},
			"/config/client.yson": {Content: []byte("{}"), Mode: 0o400},
		},
		MessagePath: "/dev/termination-log",
	}
}

// mirror is a yt that shows what it was given.
func mirror(call ytsim.Invocation) ytsim.Result {
	switch call.Args[1] {
	case "env":
		return ytsim.Result{Stdout: []byte(call.Env[call.Args[2]] + ";")}
	case "read":
		content, err := call.ReadFile(call.Args[2])
		return ytsim.Result{Stdout: fmt.Append(nil, string(content), err)}
	case "fail":
		return ytsim.Result{ExitCode: 3, Stderr: []byte("refused\n")}
	}
	return ytsim.Result{Stdout: fmt.Appendf(nil, "%q%s\n", call.Args[1:], call.Stdin)}
}

func TestRun(t *testing.T) {
	runner := newRunner(t)
	for name, tc := range map[string]struct {
		container Container
		want      Result
	}{
		"arguments stay text": {container(`yt '' 'a b' $'\n' '$(x)' é`), Result{Output: `["" "a b" "\n" "$(x)" "é"]` + "\n"}},
		"only exported variables are passed": {
			container(`export A=1; B=2; yt env A; yt env B; C=3 yt env C; yt env PASSWORD; yt env OTHER`),
			Result{Output: "1;;3;/config;/configuration;"},
		},
		"a failure stops the script":  {container(`yt fail || echo $?; yt fail; echo unreached`), Result{ExitCode: 3, Output: "refused\n3\nrefused\n"}},
		"a trace shows only the call": {container(`set -x; yt env A; :`), Result{Output: "+ yt env A\n;+ :\n"}},
		"set reads a missing value":   {container(`printf 1 | yt set --format json //a`), Result{Output: `["set" "--format" "json" "//a"]1` + "\n"}},
		"execute reads its input":     {container(`printf 1 | yt execute set {}`), Result{Output: `["execute" "set" "{}"]1` + "\n"}},
		"a loop keeps its input": {
			container(`printf '1\n-2\n' | while read -r n; do yt set //a "$n"; done`),
			Result{Output: `["set" "//a" "1"]` + "\n" + `["set" "//a" "-2"]` + "\n"},
		},
		"files are read by either path": {container(`yt read "${0%/*}/client.yson"; yt read /config/client.yson`), Result{Output: "{}<nil>{}<nil>"}},
		"writes go to mapped paths":     {container(`echo 42 | tee "$LOG" >"$RESULT"; cat "$LOG"`), Result{Output: "42\n", Message: "42\n"}},
		"paths in inline text":          {container("", "sh", "-c", `cat "/config/client.yson" >/dev/termination-log`), Result{Message: "{}"}},
		"stand-ins are found":           {container(`command -v yt; sleep 0.1; exec yt x`), Result{Output: "yt\n[\"x\"]\n"}},
		"a stand-in as the command":     {container("", "/usr/bin/yt", "x"), Result{Output: "[\"x\"]\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := runner.Run(t.Context(), tc.container, mirror)
			if diff := cmp.Diff(tc.want, got); err != nil || diff != "" {
				t.Errorf("error %v; (-want +got):\n%s", err, diff)
			}
		})
	}
}

func TestProgramsOutsideTheImageAreRefused(t *testing.T) {
	_, err := newRunner(t).Run(t.Context(), container("", "/bin/date"), mirror)
	if err == nil || !strings.Contains(err.Error(), `no program "/bin/date"`) {
		t.Errorf("got %v", err)
	}
}

func TestCancelKillsTheScript(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	got, err := newRunner(t).Run(ctx, container(`yt x; while :; do sleep inf; done`), func(ytsim.Invocation) ytsim.Result {
		cancel()
		return ytsim.Result{}
	})
	if err != nil || got.ExitCode != 137 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func BenchmarkSixtyCalls(b *testing.B) {
	runner := newRunner(b)
	for b.Loop() {
		if got, err := runner.Run(b.Context(), container(`for _ in {1..60}; do yt $'a\nb'; done`), mirror); err != nil || got.ExitCode != 0 {
			b.Fatal(got, err)
		}
	}
}
