"""Writes a rule out as the two texts that the judge compares."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from streamer.rules.rule import Gap, Rule, Side
from streamer.text.tokens import Phrase, tokenize

# Plain words for the gaps, by the start of their label. The longest start that fits is used.
STAND_INS: Mapping[str, Sequence[str]] = {
    "": ["something", "this", "that", "it"],
    "NP": ["the council", "the company", "the teacher", "the report"],
    "NN": ["plan", "group", "house", "letter"],
    "NNS": ["plans", "groups", "houses", "letters"],
    "NNP": ["smith", "paris", "maria", "canada"],
    "NX": ["new plan", "small group", "old house", "long letter"],
    "PRP": ["they", "we", "you", "she"],
    "PRP$": ["their", "our", "your", "her"],
    "JJ": ["strong", "simple", "green", "early"],
    "JJR": ["stronger", "simpler", "greener", "earlier"],
    "JJS": ["strongest", "simplest", "greenest", "earliest"],
    "ADJP": ["very strong", "quite simple", "rather green", "too early"],
    "RB": ["quickly", "openly", "carefully", "often"],
    "ADV": ["quickly", "openly", "carefully", "often"],
    "VB": ["change", "help", "pay", "leave"],
    "VBD": ["changed", "helped", "paid", "left"],
    "VBN": ["changed", "helped", "paid", "left"],
    "VBG": ["changing", "helping", "paying", "leaving"],
    "VBZ": ["changes", "helps", "pays", "leaves"],
    "VP": ["change the law", "pay the bill", "leave the city", "write a book"],
    "MD": ["will", "can", "must", "might"],
    "PP": ["in the city", "with the staff", "after the war", "for the school"],
    "IN": ["in", "with", "after", "for"],
    "DT": ["the", "this", "every", "no"],
    "CD": ["12", "40", "7", "300"],
    "S": ["prices rose", "the road was closed", "they left", "it rained"],
    "SBAR": ["that prices rose", "because it rained", "when they left", "if we win"],
}
_SPACE_TO_CLOSE = re.compile(
    r" (?=n't|'(?:s|re|ve|ll|d|m)\b|[,.;:?!%)])|(?<=[($£€]) |(?<=\w) - (?=\w)"
)


@dataclass(frozen=True)
class Trial:
    """A trial puts a rule's two sides, with their gaps filled, between the same words."""

    source: Phrase
    target: Phrase
    left: Phrase = ()
    right: Phrase = ()

    def within(self, reach: int) -> "Trial":
        """Keeps at most `reach` words of context on each side."""
        return replace(self, left=self.left[::-1][:reach][::-1], right=self.right[:reach])

    @property
    def characters(self) -> int:
        """This is the length of the longer text, whose square bounds the judge's work."""
        return max(map(len, self.texts()))

    def texts(self) -> tuple[str, str]:
        left = self.left
        if left[-1:] in (("a",), ("an",)):  # whoever applies the rule also mends the article
            left = (*left[:-1], "the")
        return as_text(left + self.source + self.right), as_text(left + self.target + self.right)


def as_text(tokens: Phrase) -> str:
    """Joins tokens as they are usually written, which is how the judge learned to read."""
    return _SPACE_TO_CLOSE.sub(lambda space: space[0].strip(), " ".join(tokens))


def trial_alone(rule: Rule, stand_ins: Mapping[str, Sequence[str]] = STAND_INS) -> Trial:
    """Tries a rule with no context, and with different plain words in each gap."""
    used: Counter[str] = Counter()
    words = {}
    for gap in (symbol for symbol in rule.source if isinstance(symbol, Gap)):
        kind = max(filter(gap.label.startswith, stand_ins), key=len)
        words[gap] = tokenize(stand_ins[kind][used[kind] % len(stand_ins[kind])])
        used[kind] += 1
    return Trial(_filled(rule.source, words), _filled(rule.target, words))


def trial_at(sentence: Phrase, rule: Rule, spans: Sequence[range]) -> Trial:
    """Tries a rule where its source's symbols match these spans of a sentence."""
    placed = zip(rule.source, spans, strict=True)
    words = {gap: sentence[span.start : span.stop] for gap, span in placed if isinstance(gap, Gap)}
    start, end = spans[0].start, spans[-1].stop
    return Trial(sentence[start:end], _filled(rule.target, words), sentence[:start], sentence[end:])


def trials_in(sentence: Phrase, rule: Rule) -> Iterator[Trial]:
    """Tries a rule without gaps at each place where the sentence holds its source."""
    for start in range(len(sentence)):
        if sentence[start : (end := start + len(rule.source))] == rule.source:
            yield trial_at(sentence, rule, [range(at, at + 1) for at in range(start, end)])


def _filled(side: Side, words: Mapping[Gap, Phrase]) -> Phrase:
    return tuple(w for each in side for w in (words[each] if isinstance(each, Gap) else [each]))
