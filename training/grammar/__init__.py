"""Extracts the default grammar, and holds the list of the rules that it keeps."""
