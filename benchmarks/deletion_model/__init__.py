"""Fine-tunes a pretrained encoder into the deletion model. It needs the `train` extra."""
