"""Reads texts from files, gathers them into batches, and commits the batches to a store."""
