"""Lists of words written as one string, which the formatter does not spread over a line each."""


def word_list(text: str) -> list[str]:
    return text.split()


def word_set(text: str) -> frozenset[str]:
    return frozenset(word_list(text))
