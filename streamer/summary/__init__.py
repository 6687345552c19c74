"""Summarises documents by clustering their sentences and repairing one from each cluster."""
