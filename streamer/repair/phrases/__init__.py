"""Noun phrases: chunking, alignment, selection, and the checks on a swap."""
