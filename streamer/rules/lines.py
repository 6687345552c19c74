"""Reads one rule: a line of PPDB 1.0, PPDB 2.0 or Joshua, or a rule typed by hand.

[label] ||| source ||| target ||| features ||| alignment ||| entailment
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import accumulate, count, product

from streamer.errors import InputError, LimitError
from streamer.rules.rule import ANY, Gap, Rule, Side
from streamer.text.alignment import Alignment
from streamer.text.limits import MAX_RULE_LINKS, MAX_RULE_TOKENS
from streamer.text.tokens import cut, locate_tokens

BARS = "|||"
ARROW = re.compile(r"-{1,3}>|={1,3}>|[→⇒]")

_LABEL = re.compile(r"\[([^\s\[\]]+)\]")
_GAP = re.compile(r"\[([^\s\[\]]+),(0|[1-9][0-9]{0,2})\]")
_TYPED_GAP = re.compile(r"\[(?:([^\s\[\]]+) ?, ?(0|[1-9][0-9]{0,2})|([A-Z][A-Z$+/\\]*))\]")
_BARE_LABEL = re.compile(
    r"(?<![^\s|])(NP|VP|PP|ADJP|ADVP|SBAR|CD|JJ|RB|NN[PS]?|VB[DGNPZ]?|S(?=[1-9]))([1-9]?)"
    r"(?=[\s,]|['’]s?(?:\s|$)|$)"
)
_LINK = re.compile(r"([0-9]{1,4})-([0-9]{1,4})")
_FORM = "[NP] ||| one [JJ,1] instance ||| a [JJ,1] case"
_LONGEST_CACHED_SIDE = 100

_ParsedSide = tuple[Side, tuple[int, ...], list[Gap]]
"""A parsed side holds its symbols, the symbol at which each written word starts, and its gaps."""


def parse_typed(text: str) -> Rule:
    """Reads a rule line, or a typed rule such as "NP1 beat NP2 -> NP2 lost to NP1"."""
    if BARS not in text:
        text = ARROW.sub(BARS, text, count=1)
    if text.count(BARS) == 1 and "[" not in text:
        text = text.replace(BARS, f" {BARS} ")
        # A label on one side alone is a word, as in "vice president -> VP".
        if all(map(_BARE_LABEL.search, text.split(BARS))):
            numbered = [gap for gap in _BARE_LABEL.findall(text) if gap[1]]

            def bracket(gap: re.Match[str]) -> str:
                index = (
                    f",{list(dict.fromkeys(numbered)).index(gap.groups()) + 1}" if gap[2] else ""
                )
                return f"[{gap[1]}{index}]"

            text = f"[{ANY}] {BARS} " + _BARE_LABEL.sub(bracket, text)
    rule = parse_line(text)
    if not rule.target:
        raise InputError(f"The rule has no target. Write it as: {_FORM}")
    return rule


def parse_line(line: str) -> Rule:
    """Reads a rule line. Its words are tokenised again, and its alignment follows them."""
    label, source, target, features, links, entailment = split_fields(line)
    if not features and "[" in source + target:
        source, target = number_gaps(source, target)
    source_side, source_starts, source_gaps = _parse_side(source)
    target_side, target_starts, target_gaps = _parse_side(target)
    if not source_side:
        raise InputError(f"The rule has no source. Write it as: {_FORM}")
    if source_gaps != target_gaps:
        odd = min(set(source_gaps) ^ set(target_gaps))
        raise InputError(f"The gap {odd} is on one side of the rule only.")
    try:
        alignment = _rule_alignment(links, source_starts, target_starts) if links else None
    except InputError:
        # PPDB 2.0 has links that count "'s" as two words. Such a rule is aligned anew.
        if "PPDB2.0Score=" not in features and not (features and "'" in source + target):
            raise
        alignment = None
    label = label[1:-1].upper()
    return Rule(label, source_side, target_side, features, alignment, entailment or None, line)


def split_fields(line: str) -> list[str]:
    """Splits a line into its six fields as written, and fills in those that were left out."""
    fields = list(map(str.strip, line.split(BARS)))
    if not _LABEL.fullmatch(fields[0]):
        if len(fields) > 2 and "=" not in fields[2] and fields[2]:
            raise InputError(f"A rule of three fields or more starts with a label, as in: {_FORM}")
        fields.insert(0, f"[{ANY}]")
    if not 3 <= len(fields) <= 6:
        raise InputError(f"A rule has a source and a target, and six fields at most: {_FORM}")
    return fields + [""] * (6 - len(fields))


def is_gap(written: str) -> bool:
    return bool(_GAP.fullmatch(written))


def spell_target(rule: Rule) -> tuple[str, ...]:
    """Returns each symbol of the rule's target as it was written, with the space after it."""
    target, spelling, start = split_fields(rule.line)[2], [], 0
    for gap in [*_TYPED_GAP.finditer(target), None]:
        words = target[start : gap.start() if gap else None]
        for token in locate_tokens(words):
            space = " " * words[token.end : token.end + 1].isspace()
            spelling.append(words[token.start : token.end] + space)
        if gap:
            start = gap.end()
            spelling.append(gap[0] + " " * target[start : start + 1].isspace())
    return tuple(spelling)


def number_gaps(source: str, target: str) -> tuple[str, str]:
    """Spaces out and numbers the gaps. The nth [NP] of one side pairs with that of the other."""
    taken = {index for _, index, _ in _TYPED_GAP.findall(source)}
    free = (index for index in map(str, count(1)) if index not in taken)
    indices: dict[tuple[str, int], str] = defaultdict(partial(next, free))

    def numbered(seen: Counter[str], gap: re.Match[str]) -> str:
        label, index, lone_label = gap.groups()
        if lone_label:
            seen[lone_label] += 1
            index = indices[lone_label, seen[lone_label]]
        return f" [{label or lone_label},{index}] "

    source, target = (
        " ".join(_TYPED_GAP.sub(partial(numbered, Counter()), side).split())
        for side in (source, target)
    )
    return source, target


def _parse_side(text: str) -> _ParsedSide:
    """Parses one side of a rule. Short sides are cached, since they recur throughout a grammar."""
    if len(text) <= _LONGEST_CACHED_SIDE:
        return _parse_short_side(text)
    return _parse_words(text, _symbols)


@lru_cache(maxsize=1 << 15)
def _parse_short_side(text: str) -> _ParsedSide:
    return _parse_words(text, _cached_symbols)


def _parse_words(text: str, symbols: Callable[[str], Side]) -> _ParsedSide:
    chunks = text.split(maxsplit=MAX_RULE_TOKENS)
    pieces = list(map(symbols, chunks[:MAX_RULE_TOKENS]))
    side: Side = sum(pieces, ())
    if len(side) > MAX_RULE_TOKENS or len(chunks) > MAX_RULE_TOKENS:
        raise LimitError(f"A side of a rule may hold {MAX_RULE_TOKENS} tokens at most.")
    gaps = sorted([each for each in side if isinstance(each, Gap)]) if "[" in text else []
    if len(gaps) > 1 and len({gap.index for gap in gaps}) < len(gaps):
        raise InputError("Two gaps on one side of the rule have the same number.")
    return side, (0, *accumulate(map(len, pieces))), gaps


def _symbols(chunk: str) -> Side:
    if chunk[0] == "[" and (gap := _GAP.fullmatch(chunk)):
        return (Gap(gap[1].upper(), int(gap[2])),)
    return cut(chunk)


_cached_symbols = lru_cache(maxsize=1 << 17)(_symbols)


@lru_cache(maxsize=1 << 12)
def _rule_alignment(text: str, source: tuple[int, ...], target: tuple[int, ...]) -> Alignment:
    if len(text) <= 8 * MAX_RULE_LINKS:
        alignment = parse_alignment(text, source, target)
        if len(alignment) <= MAX_RULE_LINKS:
            return alignment
    raise LimitError(f"A rule's alignment may hold {MAX_RULE_LINKS} links at most.")


def parse_alignment(text: str, source: tuple[int, ...], target: tuple[int, ...]) -> Alignment:
    """Reads links between written words, such as `0-0 1-2`, as links between their tokens.

    `source` and `target` give the token at which each word starts, and then the number of tokens.
    """
    links: set[tuple[int, int]] = set()
    for written in set(text.split()):
        if not (link := _LINK.fullmatch(written)):
            raise InputError("An alignment is written as links like 0-0 1-2.")
        left, right = int(link[1]), int(link[2])
        if left + 1 >= len(source) or right + 1 >= len(target):
            raise InputError(f"The link {written} points past the last word.")
        lefts, rights = range(*source[left : left + 2]), range(*target[right : right + 2])
        same_length = len(lefts) == len(rights)
        links.update(zip(lefts, rights, strict=True) if same_length else product(lefts, rights))
    return tuple(sorted(links))
