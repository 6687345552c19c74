"""Builds the grammar of concision rules."""
