"""Measures the quality of compression, repair and similarity against reference data."""
