"""Trains the judge of rules."""
