"""Trains the `blend` model: its word vectors, and then its weights."""
