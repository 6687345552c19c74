"""Tunes the network that compares the sentences of different reports."""
