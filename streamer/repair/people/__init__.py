"""References to people: tagging, coreference, pruning and generation from frames."""
