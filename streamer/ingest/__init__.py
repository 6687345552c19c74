"""From texts and files to commits."""
