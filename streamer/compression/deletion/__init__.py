"""Proposes deletions, from the parse and from a model of which words editors drop."""
