"""Defines in plain Python which phrases `neighbors` may offer for a query."""

from streamer.similarity.shapes import kind_of, kinds_like
from streamer.text.inflections import are_forms_of_one_word
from streamer.text.word_classes import is_function_word


def is_alternative(query, other):
    """Whether the other phrase could stand where the query does, and says it in other words."""
    return kind_of(other) in kinds_like(query) and not restates(query, other)


def restates(query, other):
    """Whether the other phrase is the query inflected, extended, cut short, shifted or padded."""
    shorter, longer = sorted((query, other), key=len)
    for start in range(len(longer) - len(shorter) + 1):
        if all(map(are_forms_of_one_word, shorter, longer[start:])):
            return True
    return any(
        first[-size:] == second[:size] and not all(map(is_function_word, second[:size]))
        for size in range(1, len(shorter))
        for first, second in ((query, other), (other, query))
    )
