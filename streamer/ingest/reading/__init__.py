"""Finds the texts, times and sources in records, messages and files."""
