"""The choices that commands offer, apart from the code that is slow to import."""

from enum import StrEnum


class Style(StrEnum):
    CONCISE = "concise"
    HEADLINE = "headline"


class Objective(StrEnum):
    """What tuning maximises."""

    PRECIS = "precis"
    F1 = "f1"
    BOTH = "both"


class System(StrEnum):
    """What evaluation compares. PP is the paper's paraphraser."""

    DEFAULT = "default"
    DELETION = "deletion"
    ILP = "ilp"
    PP = "pp"
    PP_NGRAM = "pp+ngram"
    PP_SYNTAX = "pp+syntax"
    RANDOM = "random"
    FIRST_WORDS = "first-words"
