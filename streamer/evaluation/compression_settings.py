"""Lists the choices of `tune` and `evaluate`, apart from the code that is slow to import."""

from enum import StrEnum


class Objective(StrEnum):
    """Names the metric that tuning maximises."""

    PRECIS = "precis"
    F1 = "f1"
    BOTH = "both"


class System(StrEnum):
    """Names the compressors that evaluation compares. PP is the paper's paraphraser."""

    DEFAULT = "default"
    DELETION = "deletion"
    ILP = "ilp"
    PP = "pp"
    PP_NGRAM = "pp+ngram"
    PP_SYNTAX = "pp+syntax"
    PP_BLEND = "pp+blend"
    RANDOM = "random"
    FIRST_WORDS = "first-words"
