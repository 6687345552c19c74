"""What the stream has seen: the counts, contexts and sums of a store or a cluster."""
