// Package model tests the real runner in process, on virtual time, against a Kubernetes in memory and the simulated
// YTsaurus. It kills the operator at every write of each kind of change, and runs random sequences of edits and faults.
//
// For a long run:
//
//	MODEL_SEQUENCES=10000 MODEL_SEED=7 go test ./test/model -run TestRandomSequences -timeout 1h
//
// A failure prints its shrunk sequence as Go, to be kept in regressions_test.go, and a timeline.
package model
