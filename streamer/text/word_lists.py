"""Reads a list of words from one string, which the formatter will not spread over many lines."""


def word_list(text: str) -> list[str]:
    return text.split()


def word_set(text: str) -> frozenset[str]:
    return frozenset(word_list(text))
