"""Discovers the paraphrases that a stream supports: abbreviations, spellings and synonyms."""
