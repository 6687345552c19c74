"""Implements the `blend` model, which combines pretrained vectors with the stream's evidence."""
