"""Lets what the stream's own writers do guide a compression."""
