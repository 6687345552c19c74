"""Gathers sentences that are about a site, and sentences that are about an event."""

from collections.abc import Callable, Iterator

from storage.arrays import Floats
from streamer.models.encoder import PhraseEncoder
from streamer.summary.statements import Reports
from training.summary.clusters import LABELS, key_of, read_table, read_typed

Read = Callable[[list[str]], Reports]

_OPENING_SENTENCES = 4


def boilerplate_examples(
    clusters: list[dict], read: Read, encoder: PhraseEncoder
) -> Iterator[tuple[Floats, bool]]:
    """The sentences least like their cluster's summary are labelled. The others count as news."""
    labels = {row["sentence"]: row["label"] for row in read_table(LABELS / "found-boilerplate.tsv")}
    for cluster in clusters:
        [summary] = encoder.vectors(cluster["summaries"][:1])
        for statement in read(cluster["documents"]).statements:
            if label := labels.get(key_of(statement.text)):
                yield statement.vector, label == "boilerplate"
            elif statement.row < _OPENING_SENTENCES and statement.vector @ summary > 0.25:
                yield statement.vector, False
    for row in read_table(LABELS / "written-boilerplate.tsv"):
        yield encoder.vectors([row["sentence"]])[0], row["label"] == "boilerplate"
    for planted in read_typed(LABELS / "typed.tsv"):
        yield from ((each.vector, False) for each in read(planted.original).statements)
