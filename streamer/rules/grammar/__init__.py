"""Loads paraphrase grammars, and finds the rules that match a sentence."""
