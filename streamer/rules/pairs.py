"""Finds a rule's word alignment, and the pairs of phrases that the paper scores it by."""

from streamer.rules.rule import Rule
from streamer.text.alignment import Alignment, align
from streamer.text.phrase_pairs import PhrasePair, consistent_pairs


def alignment_of(rule: Rule) -> Alignment:
    return align(rule.source, rule.target) if rule.alignment is None else rule.alignment


def phrase_pairs(rule: Rule) -> list[PhrasePair]:
    return consistent_pairs(rule.source, rule.target, alignment_of(rule))
