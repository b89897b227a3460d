// Package child runs programs that must not outlive this process.
package child

import (
	"context"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// Command prepares a program to run in a process group of its own, which is killed when ctx ends.
func Command(ctx context.Context, path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second // Its own children may hold its output open.
	return cmd
}

// Run runs a Command to its end. On Linux the program also dies if this process is killed.
func Run(cmd *exec.Cmd) error {
	// To the kernel the parent is the thread that started the child, so that thread has to stay.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	return cmd.Run()
}
