"""Work on whole stores: verify, merge and export."""
