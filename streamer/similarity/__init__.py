"""Phrases, their similarity and their neighbours."""
