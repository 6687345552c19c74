"""Finds where a grammar's rules match a parsed sentence, and makes an option of each match."""

from collections import defaultdict
from collections.abc import Iterator
from math import log

from streamer.compression.options import EditOption, Features, NewWord, Symbol
from streamer.compression.request import EditKind
from streamer.rules.grammar.grammar import Grammar
from streamer.rules.grammar.paraphrase import Origin, Paraphrase
from streamer.rules.matching import match_anywhere
from streamer.rules.rule import ANY, Gap, Rule, Side, side_text
from streamer.text.parsed import Sentence

# These bound the work on a sentence, whatever the size of the grammar.
_RULES_A_SOURCE = 10
_PLACEMENTS_A_RULE = 50
_ATTACHED = {"n't", "'s", "'re", "'ve", "'ll", "'d", "'m", "'", ",", ".", ";", ":", "?", "!", "%"}


def place_rules(sentence: Sentence, grammar: Grammar) -> Iterator[EditOption]:
    by_source = defaultdict(list)
    for paraphrase in grammar.rules_for(sentence.forms):
        rule = paraphrase.rule
        if (
            _size(rule.target) < _size(rule.source)
            or len(rule.target) < len(rule.source)
            or paraphrase.origin is Origin.OWN
        ):
            by_source[rule.label, rule.source].append(paraphrase)
    for (label, source), paraphrases in by_source.items():
        paraphrases.sort(key=lambda each: -(each.probabilities.forward or 0))
        placements = (
            spans
            for spans in match_anywhere(sentence, source)
            if label == ANY or label in sentence.labels.get((spans[0].start, spans[-1].stop), ())
        )
        for spans, _ in zip(placements, range(_PLACEMENTS_A_RULE), strict=False):
            for paraphrase in paraphrases[:_RULES_A_SOURCE]:
                yield option_for(sentence, paraphrase, spans)


def _size(side: Side) -> int:
    return sum(len(symbol) + 1 for symbol in side if isinstance(symbol, str))


def option_for(sentence: Sentence, paraphrase: Paraphrase, spans: tuple[range, ...]) -> EditOption:
    rule = paraphrase.rule
    placed = list(zip(rule.source, spans, strict=True))
    gaps = {symbol.index: span for symbol, span in placed if isinstance(symbol, Gap)}
    unused = [span.start for symbol, span in placed if isinstance(symbol, str)]
    target: list[Symbol] = []
    for at, symbol in enumerate(rule.target):
        if isinstance(symbol, Gap):
            target.append(gaps[symbol.index])
        elif rule.target[at - 1 : at + 1] == ("can", "not"):  # one written word
            target.append(_new_word(paraphrase, at))
        elif same := [each for each in unused if sentence.forms[each] == symbol]:
            copied = same[-1] if at == len(rule.target) - 1 and at else same[0]
            target.append(copied)
            unused.remove(copied)
        else:
            target.append(_new_word(paraphrase, at))
    name = f"[{rule.label}] ||| {side_text(rule.source)} ||| {side_text(rule.target)}"
    kind = EditKind.PARAPHRASE if target else EditKind.DELETION
    span = range(spans[0].start, spans[-1].stop)
    return EditOption(kind, span, tuple(target), name, _features(paraphrase), paraphrase)


def _new_word(paraphrase: Paraphrase, at: int) -> NewWord:
    target = paraphrase.rule.target
    form = str(target[at])
    if spelling := paraphrase.spelling:
        is_glued = at > 0 and not spelling[at - 1].endswith(" ")
        return NewWord(form, spelling[at].strip(), is_glued or form in _ATTACHED)
    is_glued = "-" in target[max(at - 1, 0) : at + 1] or target[at - 1 : at + 1] == ("can", "not")
    return NewWord(
        form, form.upper() if form in ("i", "tv") else form, is_glued or form in _ATTACHED
    )


def _features(paraphrase: Paraphrase) -> Features:
    """Returns the paper's features of a rule. `scoring` adds those that depend on the sentence."""
    known, rule = paraphrase.probabilities, paraphrase.rule
    (source_words, source_chars), (target_words, target_chars) = map(
        _lengths, (rule.source, rule.target)
    )
    features = {
        f"{paraphrase.origin}_rules": 1.0,
        "source_words": source_words,
        "target_words": target_words,
        "source_chars": source_chars / 10,
        "target_chars": target_chars / 10,
        "word_ratio": log(max(target_words, 1) / max(source_words, 1)),
        "char_ratio": log(max(target_chars, 1) / max(source_chars, 1)),
        "gaps": _gaps(rule),
    }
    for name in ("forward", "backward", "lexical_forward", "lexical_backward", "rarity"):
        if (value := getattr(known, name)) is not None:
            features[name] = value
    return features


def _lengths(side: Side) -> tuple[int, int]:
    words = [symbol for symbol in side if isinstance(symbol, str)]
    return len(words), sum(map(len, words))


def _gaps(rule: Rule) -> int:
    return sum(isinstance(symbol, Gap) for symbol in rule.source)
