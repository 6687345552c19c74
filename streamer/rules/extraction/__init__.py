"""From a bitext to a paraphrase grammar, in stages that are kept on disk."""
