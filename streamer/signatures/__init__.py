"""Turns a phrase's contexts into a bit signature by online locality-sensitive hashing (LSH)."""
