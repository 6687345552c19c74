"""Names the styles of compression, apart from the rest so that the command line starts quickly."""

from enum import StrEnum


class Style(StrEnum):
    """`concise` keeps the meaning, and `headline` keeps only the main event."""

    CONCISE = "concise"
    HEADLINE = "headline"
