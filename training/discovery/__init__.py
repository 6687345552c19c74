"""Fits the weights that turn a discovered pair's signals into a probability."""
