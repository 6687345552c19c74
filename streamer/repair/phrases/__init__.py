"""Finds the noun phrases that mean the same, and swaps a poor one for a better one."""
