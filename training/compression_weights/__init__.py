"""Tunes the weights with which compress scores its outputs."""
