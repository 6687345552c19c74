"""Summaries: sentence clusters, and one repaired sentence from each."""
