"""Measures quality against references."""
