package script

import (
	"bufio"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/sauropod-operator/sauropod/internal/sandbox/ytsim"
)

// Speedup is how much faster than real time a script sleeps.
const Speedup = 20

// run is one command in progress.
type run struct {
	files  filesystem
	answer func(ytsim.Invocation) ytsim.Result
	ended  <-chan struct{}
}

func (r *Runner) serve() {
	for {
		conn, err := r.listener.Accept()
		if err != nil {
			return
		}
		go r.handle(conn)
	}
}

// handle is the other end of __sandbox_call in prelude.bash.
func (r *Runner) handle(conn net.Conn) {
	defer conn.Close()
	request := fields{reader: bufio.NewReader(conn)}
	found, ok := r.runs.Load(request.next())
	if !ok {
		return
	}
	caller := found.(*run)
	call := ytsim.Invocation{Image: caller.files.container.Image, Args: request.list(), Env: map[string]string{}, ReadFile: caller.files.readFile}
	for _, variable := range request.list() {
		name, value, _ := strings.Cut(variable, "=")
		call.Env[name] = value
	}
	if readsStdin(call.Args) {
		fmt.Fprint(conn, "stdin\x00")
		call.Stdin = []byte(request.next())
	}
	if request.err != nil || len(call.Args) == 0 {
		return // The script was killed in mid-call.
	}

	answer := caller.answer
	if call.Args[0] == "sleep" {
		answer = caller.sleep
	}
	result := answer(call)
	fmt.Fprintf(conn, "%d\x00%s\x00%s\x00", result.ExitCode, result.Stdout, result.Stderr)
}

// readsStdin is true for the calls of yt that set a value and have none in their arguments.
// Other calls must leave stdin to the loop around them.
func readsStdin(args []string) bool {
	var words []string
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--format":
			i++
		case !strings.HasPrefix(arg, "--") && arg != "-r" && arg != "-f":
			words = append(words, arg)
		}
	}
	if len(words) < 3 || words[0] != "yt" {
		return false
	}
	return words[1] == "set" && len(words) == 3 || words[1] == "execute" && (words[2] == "set" || words[2] == "multiset_attributes")
}

func (r *run) sleep(call ytsim.Invocation) ytsim.Result {
	interval := strings.Join(call.Args[1:], " ")
	seconds, err := strconv.ParseFloat(strings.TrimSuffix(interval, "s"), 64)
	if err != nil {
		return ytsim.Result{ExitCode: 1, Stderr: fmt.Appendf(nil, "sleep: %q is not a number of seconds\n", interval)}
	}
	const forever = 1e9 // Keeps "inf" within a Duration.
	select {
	case <-time.After(time.Duration(min(seconds, forever) * float64(time.Second) / Speedup)):
	case <-r.ended:
	}
	return ytsim.Result{}
}

// fields reads NUL-terminated strings, and remembers the first error.
type fields struct {
	reader *bufio.Reader
	err    error
}

func (f *fields) next() string {
	if f.err != nil {
		return ""
	}
	var field string
	field, f.err = f.reader.ReadString(0)
	return strings.TrimSuffix(field, "\x00")
}

// list reads a count, then that many fields.
func (f *fields) list() []string {
	var count int
	if field := f.next(); f.err == nil {
		count, f.err = strconv.Atoi(field)
	}
	var items []string
	for len(items) < count && f.err == nil {
		items = append(items, f.next())
	}
	return items
}
