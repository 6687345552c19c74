"""Remembers which lines of which files are counted, so that none is counted twice."""
