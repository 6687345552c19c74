"""Reads the counts, contexts and sums of one store, or of all the stores of a cluster."""
