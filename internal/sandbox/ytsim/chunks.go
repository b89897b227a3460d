package ytsim

import "slices"

const (
	maxReplication = 3
	chunksPerNode  = 100
)

// chunks models replicas without single chunks: any set of data nodes, within what racks allow, shares some chunk.
type chunks struct {
	// replication is the most data nodes that the cluster ever had, up to three.
	replication int
	// wiped counts nodes' worth of replicas that are gone and not yet made anew.
	wiped  int
	repair timer
	// destroyed says that every replica of some chunk is gone for good.
	destroyed bool
}

// RemoveDisk tells the cluster that the volumes with this identity were deleted.
func (c *Cluster) RemoveDisk(disk string) {
	c.change(func() {
		for _, n := range c.nodes.rows {
			if n.process.disk != disk || !n.hasChunks {
				continue
			}
			if !n.stoppedByFault {
				c.unsafe(UndrainedDiskRemoved, "the disk of %s was deleted with chunks on it", n.process.name)
			}
			c.loseReplicas(n, "lost its disk")
		}
	})
}

func (c *Cluster) loseReplicas(n *node, how string) {
	if !n.hasChunks {
		return
	}
	n.hasChunks = false
	c.chunks.wiped++
	if c.chunks.wiped < c.chunks.replication {
		return
	}
	c.chunks.destroyed = true
	if !n.stoppedByFault {
		c.unsafe(ChunksLost, "%s %s, and had the last replica of some chunks", n.process.name, how)
	}
}

func (c *Cluster) acceptsChunks(n *node) bool {
	return n.data && n.up && !c.flagged(n.address, decommission) &&
		(n.hasChunks || !c.flagged(n.address, disableWriteSessions))
}

func (c *Cluster) settleChunks(writable bool) {
	targets := c.nodes.count(c.acceptsChunks)
	c.chunks.replication = max(c.chunks.replication, min(maxReplication, targets))
	replicates := writable && targets >= c.chunks.replication && c.chunkOption("enable_chunk_replicator") &&
		c.chunkOption("enable_chunk_refresh") && c.missingReplicas() < c.chunks.replication
	if c.held(&c.chunks.repair, replicates && c.chunks.wiped > 0, c.delays.Drain) {
		c.chunks.wiped = 0
	}
	for _, n := range c.nodes.rows {
		if !n.data {
			continue
		}
		if c.acceptsChunks(n) {
			n.hasChunks, n.emptied = true, false
		}
		decommissioned := c.flagged(n.address, decommission)
		leaving := !n.online || decommissioned && !c.knobs.stuck[n.process.name]
		if c.held(&n.chunkDrain, n.hasChunks && leaving && replicates, c.delays.Drain) {
			n.hasChunks = false
		}
		n.emptied = n.emptied || decommissioned && !n.hasChunks
	}
}

func (c *Cluster) chunkOption(name string) bool {
	return c.dynamicConfig("chunk_manager", name) != false
}

// missingReplicas is how many replicas the worst chunk lacks, as far as the masters know.
func (c *Cluster) missingReplicas() int {
	return c.chunks.wiped + c.replicasOn(func(n *node) bool { return n.hasChunks && !n.online })
}

// replicasOn is the most replicas of one chunk that the matching nodes can have between them.
func (c *Cluster) replicasOn(matches func(*node) bool) int {
	count := c.nodes.count(matches)
	if count < 2 {
		return count
	}
	// With enough racks, no rack has two replicas of a chunk.
	if all, _ := c.racksOf(func(n *node) bool { return n.data && !n.emptied }); all < max(2, c.chunks.replication) {
		return count
	}
	racks, unracked := c.racksOf(matches)
	return racks + unracked
}

func (c *Cluster) racksOf(matches func(*node) bool) (racks, unracked int) {
	var seen []string
	for _, n := range c.nodes.rows {
		if !matches(n) {
			continue
		}
		if rack := c.rack(n); rack == "" {
			unracked++
		} else if !slices.Contains(seen, rack) {
			seen = append(seen, rack)
		}
	}
	return len(seen), unracked
}

// chunkCount is the @count of a map such as //sys/lost_vital_chunks.
func (c *Cluster) chunkCount(counter ChunkCounter) int {
	if forced := c.knobs.chunkCounts[counter]; forced > 0 {
		return forced
	}
	missing, affected := c.missingReplicas(), false
	switch counter {
	case LostVitalChunks, LostChunks:
		affected = c.chunks.destroyed || missing > 0 && missing >= c.chunks.replication
	case QuorumMissingChunks:
		affected = len(c.cells.rows) > 0 && missing >= c.journalTolerance()
	case UnderreplicatedChunks:
		affected = missing > 0
	}
	if affected {
		return chunksPerNode
	}
	return 0
}

// journalTolerance is the fewest missing replicas that cost a journal its quorum.
func (c *Cluster) journalTolerance() int {
	switch nodes := c.nodes.count(func(n *node) bool { return n.data && !n.emptied }); {
	case nodes >= 5:
		return 3
	case nodes >= 3:
		return 2
	}
	return 1
}
