"""Fits the small models behind `summarize`."""
