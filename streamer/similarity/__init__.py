"""Looks up phrases, scores how alike two are, and finds a phrase's nearest neighbours."""
