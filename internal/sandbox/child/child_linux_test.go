package child

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"
)

// expectAllDie calls kill once the command has printed a line. Its output then ends only when every
// process that inherited it is gone.
func expectAllDie(t *testing.T, cmd *exec.Cmd, kill func()) {
	t.Helper()
	output, input, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()
	cmd.Stdout = input
	go func() {
		_ = Run(cmd) // It is killed.
		input.Close()
	}()
	if err := output.SetReadDeadline(time.Now().Add(30 * time.Second)); err != nil {
		t.Fatal(err)
	}
	if _, err := bufio.NewReader(output).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	kill()
	if _, err := io.ReadAll(output); err != nil {
		t.Errorf("a process survived: %v", err)
	}
}

func TestCancelKillsTheWholeGroup(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	expectAllDie(t, Command(ctx, "sh", "-c", "sleep 60 & echo started; wait"), cancel)
}

func TestChildDiesWithAKilledParent(t *testing.T) {
	const role = "SAUROPOD_TEST_PARENT"
	if os.Getenv(role) != "" {
		cmd := Command(t.Context(), "sh", "-c", "echo started; exec sleep 60")
		cmd.Stdout = os.Stdout
		t.Fatal(Run(cmd))
	}
	ctx, kill := context.WithCancel(t.Context())
	parent := exec.CommandContext(ctx, os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), role+"=1")
	expectAllDie(t, parent, kill)
}
