"""Paraphrase rules: their lines, alignments, phrase pairs and similarity."""
