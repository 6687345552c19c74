"""Trains the deletion network, and holds its model-labelled data."""
