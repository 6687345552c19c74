"""Arrays and bytes on disk: accumulators in RocksDB, and segments."""
