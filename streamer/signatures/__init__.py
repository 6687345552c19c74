"""Online LSH: the features of a context, and their random projection."""
