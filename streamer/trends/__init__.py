"""Compares one view of the stream with another: what is more frequent, and what is used anew."""
