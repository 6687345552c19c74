"""Paraphrase grammars: reading, packing, looking up and extracting them."""
