"""Finds and runs the pretrained models that requests share."""
