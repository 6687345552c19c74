"""Turns raw text into sentences, tokens and parses."""
