"""Generalises the edits in tightened sentences into rules."""

from collections.abc import Iterator
from itertools import combinations, product

from lemminflect import getAllLemmas, getInflection
from spacy.lang.en.stop_words import STOP_WORDS

from streamer.models.judge_input import Mark
from streamer.rules.rule import ANY, Gap, Rule, Side
from streamer.text.parsed import Sentence
from streamer.text.tokens import tokenize
from training.concision.patterns import INFLECTIONS

_LONGEST_SOURCE = 12
_GAP_LABELS = ("NP", "NX", "NNS", "NN", "JJ", "VP", "S", "PP", "RB", "VBN", "VBG", "VB")
_ALIKE = [
    ("my", "your", "his", "her", "its", "our", "their"),
    ("me", "you", "him", "her", "us", "them"),
    ("a", "an"),
]


def rules_of(sentence: Sentence, mark: Mark) -> set[Rule]:
    """Gives an edit as it stands, with gaps for the phrases that it keeps, and in other forms."""
    inside = [n.at for n in sentence.nodes if mark.start < n.end and n.start < mark.end]
    span, target = range(inside[0], inside[-1] + 1), tokenize(mark.target)
    source = sentence.forms[span.start : span.stop]
    sides: list[tuple[Side, Side]] = [(source, target), *_with_gaps(sentence, span, target)]
    if STOP_WORDS.issuperset(source):  # such an edit depends on the words beside it
        before, after = sentence.form(span.start - 1), sentence.form(span.stop)
        sides += [((before, *source), (before, *target))] * before.isalpha()
        sides += [((*source, after), (*target, after))] * after.isalpha()
    return {
        Rule(ANY, *variant)
        for pair in sides
        if len(pair[1]) < len(pair[0]) <= _LONGEST_SOURCE
        for inflected in _inflections(sentence, span, *pair)
        for variant in _with_like_words(*inflected)
    }


def _with_gaps(sentence: Sentence, span: range, target: Side) -> Iterator[tuple[Side, Side]]:
    """Puts a gap in place of each of the two longest phrases that the target copies."""
    source: Side = sentence.forms[span.start : span.stop]
    copied = [
        (sentence.forms[start:stop], label)
        for start, stop in combinations(range(span.start, span.stop + 1), 2)
        for label in _GAP_LABELS
        if label in sentence.labels.get((start, stop), ())
        and not STOP_WORDS.issuperset(sentence.forms[start:stop])
    ]
    gaps = 0
    for words, label in sorted(copied, key=lambda each: -len(each[0])):
        gap = Gap(label, gaps + 1)
        sides = _replaced(source, words, gap), _replaced(target, words, gap)
        if gaps < 2 and all(gap in side for side in sides):
            (source, target), gaps = sides, gaps + 1
            yield sides


def _replaced(side: Side, words: Side, gap: Gap) -> Side:
    for at in range(len(side)):
        if side[at : at + len(words)] == words:
            return (*side[:at], gap, *side[at + len(words) :])
    return side


def _inflections(
    sentence: Sentence, span: range, source: Side, target: Side
) -> Iterator[tuple[Side, Side]]:
    """Inflects a verb that opens the source together with the verb that takes its place."""
    yield source, target
    verb = sentence.nodes[span.start]
    tags = dict(INFLECTIONS)
    if source[0] != verb.form or verb.tag not in tags:
        return
    for at, word in enumerate(target[:2]):
        lemmas = getAllLemmas(word, "VERB").get("VERB", ()) if isinstance(word, str) else ()
        if lemmas and word in getInflection(lemmas[0], verb.tag):
            for tag, be in INFLECTIONS:
                old, new = (
                    be if lemma == "be" else (*getInflection(lemma, tag), lemma)[0]
                    for lemma in (verb.lemma, lemmas[0])
                )
                yield (old, *source[1:]), (*target[:at], new, *target[at + 1 :])
            return


def _with_like_words(source: Side, target: Side) -> Iterator[tuple[Side, Side]]:
    """Swaps a pronoun or an article in a longer source for each of its kind."""
    yield source, target
    for kind, word in product(_ALIKE, set(source) if len(source) > 2 else ()):
        if word in kind:
            for other in kind:
                yield tuple(
                    tuple(other if each == word else each for each in side)
                    for side in (source, target)
                )
