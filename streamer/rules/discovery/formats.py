"""Writes paraphrases as a synonym file for a search engine, as PPDB lines, or as a table."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO

from storage.blocks import blocks
from streamer.corpus.corpus import Corpus
from streamer.rules.discovery.examples import examples_of
from streamer.rules.discovery.pairs import Pair, Term
from streamer.rules.rule import ANY, Rule

TEXT_MARK = "'"
"""A spreadsheet takes a cell that starts with this mark as text."""

_SOLR_SYNTAX = re.compile(r"[\\,=#]")
_HEADER = "phrase,paraphrase,kind,score,phrase count,paraphrase count,example 1,example 2"


def solr_lines(pairs: Iterable[Pair]) -> Iterator[str]:
    """Gives each pair its own line, so that two meanings of one term never become synonyms.

    Search engines ignore capitals, and would expand every "who", so "WHO" is left out.
    """
    for pair in pairs:
        if not any(term.spells_a_word for term in pair.terms):
            yield ", ".join(_SOLR_SYNTAX.sub(r"\\\g<0>", term.text) for term in pair.terms)


def ppdb_lines(pairs: Iterable[Pair]) -> Iterator[str]:
    """Gives a rule each way, but none from an abbreviation that may mean something else."""
    for pair in pairs:
        if not pair.second.spells_a_word:
            yield _rule(pair.second, pair.first, pair.score)
        if not (pair.is_ambiguous or pair.first.spells_a_word):
            yield _rule(pair.first, pair.second, pair.score)


def table_lines(pairs: Sequence[Pair], corpus: Corpus) -> Iterator[str]:
    yield _row(_HEADER.split(","))
    for block in blocks(pairs):
        found = iter(
            examples_of([(pair, term) for pair in block for term in pair.terms], corpus, 2)
        )
        for pair, firsts, seconds in zip(block, found, found, strict=True):
            # Both terms of a definition start with the same example.
            examples = [*firsts[:1], *[each for each in seconds if each not in firsts[:1]][:1]]
            facts = pair.route.kind, f"{pair.score:.3f}", *(str(term.count) for term in pair.terms)
            texts = [_as_cell(each) for each in [pair.first.text, pair.second.text, *examples]]
            yield _row([*texts[:2], *facts, *[*texts[2:], "", ""][:2]])


def _rule(source: Term, target: Term, score: float) -> str:
    return str(Rule(ANY, (source.text,), (target.text,), f"Score={score:.3f}", None, "Equivalence"))


def _as_cell(text: str) -> str:
    """Marks text that a spreadsheet might run as a formula, or read as a number."""
    return text if text[:1].isalpha() else TEXT_MARK + text


def _row(cells: Iterable[str]) -> str:
    csv.writer(line := StringIO(), csv.excel_tab, lineterminator="").writerow(cells)
    return line.getvalue()
