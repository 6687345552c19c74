"""Implements the `ppmi` model, which projects a phrase's weighted contexts onto a learned basis."""
