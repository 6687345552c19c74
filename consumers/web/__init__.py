"""Serves a node over HTTP: its API, its metrics and the web console."""
