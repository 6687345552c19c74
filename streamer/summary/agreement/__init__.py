"""Tells whether a sentence of one report supports a sentence of another, or conflicts with it."""
