"""Reads a sentence's numbers as ranges, so that "nearly $2bn" agrees with "$1.96 billion"."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from streamer.text.negations_and_numbers import negations_and_numbers
from streamer.text.parsed import Sentence, Span
from streamer.text.word_lists import word_list, word_set

MONTHS = word_list(
    "january february march april may june july august september october november december"
)
_MULTIPLES = {
    word: size
    for size, words in {
        12: "dozen",
        1e2: "hundred",
        1e3: "thousand k",
        1e6: "million mln m",
        1e9: "billion bln bn",
        1e12: "trillion tn",
    }.items()
    for word in words.split()
}
# Each dimension has its units, with their sizes in the smallest one.
_DIMENSIONS: dict[str, Mapping[str, float]] = {
    "duration": {"minute": 1, "hour": 60, "day": 1440, "week": 10_080, "month": 43_800}
    | {"year": 525_600, "decade": 5_256_000},
    "length": {"foot": 1, "feet": 1, "metre": 3.281, "meter": 3.281, "mile": 5280}
    | {"km": 3281, "kilometre": 3281, "kilometer": 3281},
    "percent": {"%": 1, "percent": 1, "pct": 1, "per cent": 1},
    "clock": {"am": 1, "a.m.": 1, "pm": 1, "p.m.": 1},
    "$": {"dollar": 1},
    "€": {"euro": 1},
    "£": {"pound": 1},
}
_UNITS = {
    word + ending: (dimension, size)
    for dimension, sizes in _DIMENSIONS.items()
    for word, size in sizes.items()
    for ending in ("", "s")
}
_CURRENCIES = word_set("$ € £")
_ROUGHLY = word_set(
    "about around roughly some nearly almost approximately estimated than least over"
)
_FIGURE = re.compile(r"(\d+(?:,\d{3})*(?:[.:]\d+)?)(k|m|bn|tn|st|nd|rd|th)?")
_ROUGH_MARGIN, _ROUNDING_MARGIN = 0.12, 0.03


@dataclass(frozen=True)
class Quantity:
    """Holds a number with its unit."""

    span: Span
    dimension: str
    low: float
    high: float

    def agrees_with(self, other: "Quantity") -> bool:
        return self._overlaps(other) and not self.is_confused_with(other)

    def is_confused_with(self, other: "Quantity") -> bool:
        """Whether the two give one figure in units that conflict, as "5%" and "$5" do."""
        units = {self.dimension, other.dimension}
        return len(units) == 2 and units <= {*_CURRENCIES, "percent"} and self._overlaps(other)

    def _overlaps(self, other: "Quantity") -> bool:
        return self.low <= other.high and other.low <= self.high


def find_quantities(sentence: Sentence) -> Iterator[Quantity]:
    start = 0
    while start < len(sentence):
        value, end = _read_number(sentence, start)
        if end > start:
            quantity = _with_unit(sentence, Span(start, end), value)
            yield quantity
            end = quantity.span.end
        start = max(end, start + 1)


def _read_number(sentence: Sentence, start: int) -> tuple[float, int]:
    """Returns the value of the number that starts at a token, and where it ends."""
    end, value = start, _value(sentence.form(start))
    if sentence.form(start - 1) == "-" and sentence.tag(start - 2).startswith("NN"):
        return 0, start  # This is part of a name, such as "COVID-19".
    if value is not None:
        end += 1
        ones = _value(sentence.form(end + 1)) if sentence.form(end) == "-" else None
        if ones and sentence.form(start).endswith("ty"):
            value, end = value + ones, end + 2
    elif sentence.forms[start : start + 2] == ("half", "a") and sentence.tag(start + 2) == "CD":
        value, end = 0.5, start + 2
    while (word := sentence.form(end).removesuffix("s")) in _MULTIPLES:
        if len(word) == 1 and sentence.form(start - 1) not in _CURRENCIES:
            break
        value, end = (value or 1) * _MULTIPLES[word], end + 1
    return value or 0, end


def _value(form: str) -> float | None:
    if figure := _FIGURE.fullmatch(form):
        return float(figure[1].replace(",", "").replace(":", ".")) * _MULTIPLES.get(figure[2], 1)
    if form.isalpha() and form.removesuffix("s") not in _MULTIPLES:
        return next((float(key) for key in negations_and_numbers((form,)) if key.isdigit()), None)
    return None


def _with_unit(sentence: Sentence, span: Span, value: float) -> Quantity:
    start, end = span
    before, after = sentence.neighbors(span)
    at = end + (after == "-")
    unit = "per cent" if sentence.forms[at : at + 2] == ("per", "cent") else sentence.form(at)
    is_ordinal = sentence.tag(end - 1) in ("JJ", "RB") and sentence.form(end - 1)[-1].isalpha()
    dimension, size = "count", 1.0
    if before in _CURRENCIES:
        dimension, start = before, start - 1
    elif any(len(word) > 2 and _is_month(word) for word in (before, after)) and value <= 31:
        dimension = "day"
    elif is_ordinal:
        dimension = "rank"
    elif unit in _UNITS and sentence.form(at + 2) != "old" != sentence.form(at + 1):
        (dimension, size), end = _UNITS[unit], at + len(unit.split())
        if dimension == "clock":
            value = value % 12 + 12 * unit.startswith("p")
    elif re.fullmatch(r"(1[5-9]|20)\d\d", sentence.form(start)) and sentence.tag(end) != "NNS":
        dimension = "year"
    margin = 0.0
    if sentence.form(start - 1) in _ROUGHLY:
        margin = _ROUGH_MARGIN
    elif size > 1 or (value >= 1000 and value % 100 == 0):
        margin = _ROUNDING_MARGIN
    margin *= dimension not in ("year", "day", "rank")
    most = 10 if sentence.form(span.end - 1)[:-1] in _MULTIPLES else 1  # as in "hundreds"
    is_a_floor = sentence.form(start - 1) in ("over", "least") or sentence.form(start - 2) == "more"
    low, high = value * size * (1 if is_a_floor else 1 - margin), value * size * (most + margin)
    return Quantity(Span(start, end), dimension, low, high)


def _is_month(word: str) -> bool:
    return any(month.startswith(word.rstrip(".")) for month in MONTHS)
