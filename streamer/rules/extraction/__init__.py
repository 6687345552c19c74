"""Extracts a paraphrase grammar from a bitext (sentences with their translations), in stages."""
