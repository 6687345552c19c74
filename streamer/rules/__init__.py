"""Reads, scores and extracts paraphrase rules."""
