// Package cli holds the commands of the sauropod program, one to a file.
package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"github.com/sauropod-operator/sauropod/internal/version"
)

// Main runs the command that the program's arguments name, and returns its exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal asks the command to stop. A second one ends the process.
	context.AfterFunc(ctx, stop)
	return execute(ctx, newRoot())
}

func execute(ctx context.Context, root *cobra.Command) int {
	if err := root.ExecuteContext(ctx); err != nil {
		fmt.Fprintln(root.ErrOrStderr(), "sauropod:", err)
		return 1
	}
	return 0
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "sauropod",
		Short:         "Deploy YTsaurus on Kubernetes, and change it safely",
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate(versionLine())
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see %s --help)", err, cmd.CommandPath())
	})
	// kubectl's flags. A command that talks to Kubernetes takes them as its argument: newInstallCommand(kubectl).
	kubectl := genericclioptions.NewConfigFlags(true)
	kubectl.AddFlags(root.PersistentFlags())
	root.AddCommand(newDemo(), newRun(), newVersion())
	return root
}
