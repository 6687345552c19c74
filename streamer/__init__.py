"""Learns what phrases mean from a stream of text."""
