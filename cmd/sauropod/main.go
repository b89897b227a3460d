// Sauropod is a Kubernetes operator for YTsaurus.
package main

import (
	"os"

	"github.com/sauropod-operator/sauropod/internal/cli"
)

func main() { os.Exit(cli.Main()) }
