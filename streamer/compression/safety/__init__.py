"""Stops edits that would change a negation, a hedge, a number or a name, or unbalance brackets."""
