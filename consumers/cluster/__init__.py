"""Lets the nodes of a cluster find, authenticate and query each other."""
