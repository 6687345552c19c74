"""Keeps a store on disk: phrases' counts and sums in RocksDB, and text in segment files."""
