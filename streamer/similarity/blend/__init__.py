"""The `blend` model: a pretrained prior, combined with what the stream shows."""
