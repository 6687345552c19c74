"""Which words can go: the cuts that grammar allows, and a model of which ones editors make."""
