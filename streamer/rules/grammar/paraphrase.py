"""Gives compression each rule with its origin and probabilities, whatever its file's format."""

import math
import re
from dataclasses import dataclass
from enum import StrEnum

from streamer.rules.rule import Rule

# PPDB 1.0 and 2.0 both hold negative logs under these names; f and e1 are the source.
_NAMES = {
    "p(e|f)": "forward",
    "-logp(e2|e1)": "forward",
    "p(f|e)": "backward",
    "-logp(e1|e2)": "backward",
    "Lex(e|f)": "lexical_forward",
    "Lex(e2|e1)": "lexical_forward",
    "Lex(f|e)": "lexical_backward",
    "Lex(e1|e2)": "lexical_backward",
    "RarityPenalty": "rarity",
}
_FEATURE = re.compile(rf"\s({'|'.join(map(re.escape, _NAMES))})=(\S+)")


class Origin(StrEnum):
    OWN = "own"
    """The user wrote the rule, as two columns or as a line whose only features are scores."""
    PIVOTED = "pivoted"
    """The rule comes from an extracted grammar, such as PPDB, that the user named."""
    DEFAULT = "default"
    """The rule is one of the shipped ones that were pivoted from Europarl."""
    CONCISION = "concision"
    """The rule is one of the shipped ones that a language model wrote."""
    STREAM = "stream"
    """The rule is a pair that was discovered in the stream."""


@dataclass(frozen=True, slots=True)
class Probabilities:
    """Holds a rule's log probabilities, with None for any that its line lacks.

    The logs are natural ones. Forward is p(target | source), and backward is the reverse.
    """

    forward: float | None = None
    backward: float | None = None
    lexical_forward: float | None = None
    lexical_backward: float | None = None
    rarity: float | None = None
    """This penalty is not a log. It is 1 for a rule seen once, and nears 0 for a frequent one."""

    @classmethod
    def of(cls, features: str) -> "Probabilities":
        values = {}
        for name, text in _FEATURE.findall(f" {features}"):
            try:
                value = max(float(text), 0.0)  # PPDB's rounding leaves some below 0
            except ValueError:  # The value may be "NA".
                continue
            if math.isfinite(value):
                values[_NAMES[name]] = min(value, 1.0) if name == "RarityPenalty" else -value
        return cls(**values)


@dataclass(frozen=True, slots=True)
class Paraphrase:
    rule: Rule
    origin: Origin
    probabilities: Probabilities = Probabilities()
    spelling: tuple[str, ...] | None = None
    """A user's own rule keeps each target symbol here as written, with the space after it."""
