"""Trains the model that finds where sentences start."""
