"""Builds the sets of phrases and people that repair is scored on.

They depend only on the data and the seed, never on the method that is being scored.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from pydantic import BaseModel, Field, ValidationError

from streamer.errors import InputError
from streamer.repair.consensus import Consensus
from streamer.repair.documents import Document, read_documents
from streamer.repair.people.coreference import Sighting, corefer, find_sightings
from streamer.repair.people.generation import initial_mentions
from streamer.repair.people.mentions import Mention
from streamer.repair.people.names import Name
from streamer.repair.phrases.alignment import align
from streamer.repair.phrases.chunking import noun_phrases
from streamer.repair.phrases.options import Choice, PhraseOption
from streamer.repair.versions import Version
from streamer.text.files import read_lines
from streamer.text.parsed import Sentence, Span
from streamer.text.parser import Parser
from streamer.text.tokens import Phrase, is_word


class Article(BaseModel):
    """Each line of an evaluation file holds a document's machine and human translations."""

    systems: dict[str, list[str]] = Field(min_length=2)
    reference: list[str] = Field(min_length=1)


@dataclass(frozen=True)
class PhraseSet:
    """Holds the translations' noun phrases for one thing in a sentence, and the human's phrase."""

    row: int
    spans: dict[str, Span]
    model: Phrase

    def choice(self, versions: list[Version]) -> Choice:
        spans = [(each, self.spans.get(each.witness.translation)) for each in versions]
        return Choice(
            "noun_phrase",
            [PhraseOption(each, span) for each, span in spans if span],
            frozenset(versions),
        )


@dataclass(frozen=True)
class PersonSet:
    """Holds the first reference to a person in each machine translation and in the human one."""

    sightings: list[Sighting]
    initial: list[Phrase]
    model: Phrase


@dataclass(frozen=True)
class RepairCase:
    """Holds an article with its systems shuffled and renamed, and the sets to score in it."""

    document: Document
    systems: dict[str, str]
    """This maps the anonymous names that repair sees to the systems' real names."""
    reference: list[str]
    phrases: list[PhraseSet]
    people: list[PersonSet]

    def choices(self, consensus: Consensus) -> list[Choice]:
        """Turns each set of noun phrases into the options that a selector chooses from."""
        rows = {row: consensus.versions(0, row) for row in {each.row for each in self.phrases}}
        return [each.choice(rows[each.row]) for each in self.phrases]


def read_articles(path: Path) -> list[Article]:
    articles = []
    for number, line in enumerate(read_lines(path), start=1):
        if not line.strip():
            continue
        try:
            article = Article.model_validate_json(line)
        except ValidationError as error:
            problem = error.errors()[0]
            where = ".".join(map(str, problem["loc"])) or "not a JSON object"
            raise InputError(f"{path}, line {number}: {where}: {problem['msg']}.") from None
        if any(len(each) != len(article.reference) for each in article.systems.values()):
            raise InputError(f"{path}, line {number}: a system and the reference differ in length.")
        articles.append(article)
    if not articles:
        raise InputError(f"{path} holds no documents.")
    return articles


def build_case(article: Article, parser: Parser, translations: int | None, seed: int) -> RepairCase:
    """Parses an article and finds its sets. `translations` keeps that many random systems."""
    random = Random(f"{seed} {article.reference[0]}")
    drawn = random.sample(sorted(article.systems), len(article.systems))[:translations]
    systems = {f"t{number}": name for number, name in enumerate(drawn, start=1)}
    [document] = read_documents(
        [{new: article.systems[old] for new, old in systems.items()}], parser
    )
    [human] = read_documents([{"human": article.reference}], parser)
    phrases = [
        each
        for index, (row, model) in enumerate(zip(document.rows, human.rows, strict=True))
        if model and len(row) > 1
        for each in _phrase_sets(index, row, random.choice(sorted(row)), model["human"])
    ]
    return RepairCase(
        document, systems, human.texts["human"], phrases, list(_person_sets(document, human))
    )


def digest(cases: Sequence[RepairCase]) -> str:
    """Hashes the evaluation sets, so that two runs can show that they scored the same ones."""
    phrases = [
        (each.row, sorted(each.spans.items()), each.model) for c in cases for each in c.phrases
    ]
    people = [(each.initial, each.model) for case in cases for each in case.people]
    return hashlib.sha256(repr((phrases, people)).encode()).hexdigest()[:12]


def words(phrase: Phrase) -> Phrase:
    return tuple(filter(is_word, phrase))


def _phrase_sets(
    index: int, row: dict[str, Sentence], pivot: str, human: Sentence
) -> Iterator[PhraseSet]:
    """Yields a set of aligned noun phrases for each one in the translation named by `pivot`.

    The set's human phrase is the one with which most of its members align.
    """
    across = {name: align(row[pivot], sentence) for name, sentence in row.items()}
    to_human = {name: align(sentence, human) for name, sentence in row.items()}
    for span in noun_phrases(row[pivot]):
        spans = {name: links[span] for name, links in across.items() if span in links}
        models = Counter(to_human[name][s] for name, s in spans.items() if s in to_human[name])
        if (
            len(spans) > 1
            and models
            and (model := words(human.forms_in(models.most_common(1)[0][0])))
        ):
            yield PhraseSet(index, spans, model)


def _person_sets(document: Document, human: Document) -> Iterator[PersonSet]:
    """Yields a set for each person whom both the human translation and a machine one name."""
    by_name: dict[str, list[list[Sighting]]] = defaultdict(list)
    for sightings in corefer(find_sightings([document])):
        for last in {each.name.last for each in sightings}:
            by_name[last].append(sightings)
    for model in corefer(find_sightings([human])):
        [first] = initial_mentions(model).values()
        row = next(each.row for each in model if each.mention is first)
        rivals = by_name[Name.of(first.name).last]
        for sightings in [each for each in rivals if any(s.row == row for s in each)][:1]:
            initial = sorted(map(_initial_reference, initial_mentions(sightings).values()))
            yield PersonSet(sightings, initial, _initial_reference(first))


def _initial_reference(mention: Mention) -> Phrase:
    """Returns the words of a name, together with all that precedes it in its noun phrase."""
    sentence, name = mention.sentence, mention.name_span
    starts = [chunk.start for chunk in noun_phrases(sentence) if chunk.overlaps(name)]
    return words(sentence.forms_in(Span(min([*starts, mention.span.start]), name.end)))
