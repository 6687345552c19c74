"""The `ppmi` model: weighted contexts, projected onto a learned basis."""
