"""Trains the background language model, and lists the common words."""
