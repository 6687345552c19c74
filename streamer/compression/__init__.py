"""Shortens sentences by paraphrase and deletion."""
