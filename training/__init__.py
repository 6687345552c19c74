"""Rebuilds the shipped models: `python -m training.MODEL DATA`. See docs/training.md."""
