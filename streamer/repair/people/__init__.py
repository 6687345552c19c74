"""Finds the references to people, works out who is who, and writes better references."""
