"""The styles of compression, kept apart so that the command line can import them quickly."""

from enum import StrEnum


class Style(StrEnum):
    """`concise` keeps the meaning, and `headline` keeps only the main event."""

    CONCISE = "concise"
    HEADLINE = "headline"
