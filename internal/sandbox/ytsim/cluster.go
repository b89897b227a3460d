// Package ytsim simulates one YTsaurus cluster and judges what is done to it.
package ytsim

import (
	"net/http"
	"time"
)

// Cluster is one simulated cluster. It is safe for concurrent use.
type Cluster struct{}

func New(Options) *Cluster                             { return &Cluster{} }
func (c *Cluster) Clone(now func() time.Time) *Cluster { return &Cluster{} }
func (c *Cluster) Start(Process) error                 { return nil }
func (c *Cluster) Stop(name string, how Stop)          {}
func (c *Cluster) Ready(name string) bool              { return true }
func (c *Cluster) Handler() http.Handler               { return http.NotFoundHandler() }
func (c *Cluster) Transport() http.RoundTripper        { return nil }
func (c *Cluster) Exec(Invocation) Result              { return Result{ExitCode: 127} }
func (c *Cluster) Report() Report                      { return Report{} }
func (c *Cluster) ResetReport()                        {}
func (c *Cluster) Outstanding() []string               { return nil }
func (c *Cluster) SetReign(image string, reign int)    {}
func (c *Cluster) AddToken(user, token string)         {}

// NextEvent is when the cluster next changes by itself.
func (c *Cluster) NextEvent() (time.Time, bool) { return time.Time{}, false }

// RemoveDisk tells the cluster that the volumes with this identity were deleted.
func (c *Cluster) RemoveDisk(disk string) {}

// Programs lists the stand-ins that Exec runs, by bare name.
func Programs() []string { return []string{"yt"} }

// Do runs a command as a person, with no proxy, and returns its result.
func (c *Cluster) Do(user, command string, params map[string]any, input any) (any, error) {
	return nil, nil
}

// Call is one API command about to run.
type Call struct {
	Command, Path string
	Mutating      bool
}

// Outcome is what becomes of an intercepted call.
type Outcome int

const (
	Pass Outcome = iota
	Fail
	LoseReply
)

func (c *Cluster) Intercept(func(Call) Outcome) {}
