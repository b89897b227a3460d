package ytadmin

import (
	"context"

	"go.ytsaurus.tech/yt/go/ypath"
)

const realChunkLocations ypath.Path = "//sys/@config/node_tracker/enable_real_chunk_locations"

// VitalChunkHealth counts the chunks whose data cannot be read.
type VitalChunkHealth struct{ LostVital, QuorumMissing int64 }

// ChunkHealth counts the chunks that can be read, but lack replicas or parts.
type ChunkHealth struct{ DataMissing, ParityMissing, UnsafelyPlaced, Underreplicated int64 }

// VitalChunks reads the two counters that stop any update.
func (c *Client) VitalChunks(ctx context.Context) (health VitalChunkHealth, err error) {
	err = c.count(ctx, counter{"lost_vital", &health.LostVital}, counter{"quorum_missing", &health.QuorumMissing})
	return health, err
}

// Chunks reads the four counters that stop an update of data nodes.
func (c *Client) Chunks(ctx context.Context) (health ChunkHealth, err error) {
	err = c.count(ctx,
		counter{"data_missing", &health.DataMissing}, counter{"parity_missing", &health.ParityMissing},
		counter{"unsafely_placed", &health.UnsafelyPlaced}, counter{"underreplicated", &health.Underreplicated})
	return health, err
}

type counter struct {
	name  string
	value *int64
}

func (c *Client) count(ctx context.Context, counters ...counter) error {
	for _, counter := range counters {
		if err := c.get(ctx, child("//sys", counter.name+"_chunks").Attr("count"), counter.value); err != nil {
			return err
		}
	}
	return nil
}

// RealChunkLocations returns the switch that must be on before masters go to 24.2, or nil where it is absent.
func (c *Client) RealChunkLocations(ctx context.Context) (*bool, error) {
	return c.getFlag(ctx, realChunkLocations)
}

// SetRealChunkLocations sets that switch.
func (c *Client) SetRealChunkLocations(ctx context.Context, on bool) error {
	return c.set(ctx, realChunkLocations, on)
}
