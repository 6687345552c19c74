"""A rule as the decoder sees it, whichever kind of file it came from."""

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
    """The user's own replacement: two columns, or a line with no features but scores."""
    PIVOTED = "pivoted"
    """From a grammar that the user named."""
    DEFAULT = "default"


@dataclass(frozen=True, slots=True)
class Probabilities:
    """Natural logs, or None where the line has none. Forward is p(target | source)."""

    forward: float | None = None
    backward: float | None = None
    lexical_forward: float | None = None
    lexical_backward: float | None = None
    rarity: float | None = None
    """Not a log: 1 for a rule seen once, falling toward 0."""

    @classmethod
    def of(cls, features: str) -> "Probabilities":
        values = {}
        for name, text in _FEATURE.findall(f" {features}"):
            try:
                value = max(float(text), 0.0)  # PPDB's rounding leaves some below 0
            except ValueError:  # NA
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
    """For the user's own rules: each target symbol as written, with the space after it."""
