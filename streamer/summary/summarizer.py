"""Writes a summary from one sentence of each cluster, starting with the largest cluster.

Each sentence is repaired, has its people introduced, and is compressed if it does not fit.
"""

import heapq
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from streamer.compression.compressor import Compressor
from streamer.compression.length import count_words
from streamer.compression.request import CompressRequest
from streamer.compression.style import Style
from streamer.repair.documents import PLAIN
from streamer.repair.people.generation import Profile
from streamer.repair.redundancy import Redundancy
from streamer.repair.rewriting import Replacement, accept, rewrite
from streamer.repair.versions import Draft
from streamer.summary.clusters import cluster
from streamer.summary.request import SentenceOrigin, SummarizeResult, SummarySentence
from streamer.summary.salience import Salience, is_presentable, leans_on_context
from streamer.text.limits import MAX_COMPRESSED_TOKENS
from streamer.text.tokens import tokenize

_LEAST_NOVELTY = 0.5
_LEAST_RATIO = 0.7
_MOST_COMPRESSIONS = 6
_MOST_MISFITS = 20
_MOST_SIMILAR = 20
_DATELINE = re.compile(
    r"^[A-Z][A-Z. ]{3,30}(?:, [A-Z][\w. ]{1,20})? ?(?:\(\w+\) ?)?(?:-+ |[–—] ?)(?=[A-Z])"
)


@dataclass(frozen=True)
class Pick:
    """Holds a sentence chosen for the summary. `documents` are those in its cluster."""

    draft: Draft
    row: int
    documents: list[int]


def write_summary(
    redundancy: Redundancy, max_words: int, compressor: Compressor
) -> SummarizeResult:
    writer = _SummaryWriter(redundancy, compressor, max_words)
    picks = _rank(redundancy, max_words)
    proposals = redundancy.propose([pick.draft for pick in picks])
    for pick, proposed in zip(picks, proposals, strict=True):
        writer.add(pick, proposed)
    text = " ".join(each.text for each in writer.sentences)
    shortfall = [] if text else [f"No sentence fits in {max_words} word{'s' * (max_words > 1)}."]
    return SummarizeResult(
        text=text,
        words=count_words(text),
        sentences=writer.sentences,
        disagreements=[],
        people=[
            each.person.model_copy(update={"reference": each.introduction})
            for each in redundancy.profiles
        ],
        warnings=[*redundancy.warnings, *shortfall],
    )


def _rank(redundancy: Redundancy, max_words: int) -> list[Pick]:
    """Takes enough sentences to fill the summary, and some spares for those that will not fit."""
    picks, words, spare = [], 0, _MOST_MISFITS
    for pick in _picks(redundancy):
        picks.append(pick)
        words += count_words(pick.draft.own.sentence.text)
        spare -= words > max_words
        if not spare:
            break
    return picks


def _picks(redundancy: Redundancy) -> Iterator[Pick]:
    """Yields the best sentence of each cluster, by the cluster's documents and then by salience."""
    places = [
        (number, row)
        for number, document in enumerate(redundancy.documents)
        for row, sentences in enumerate(document.rows)
        if sentences
    ]
    drafts = [redundancy.consensus.draft(*place) for place in places]
    sentences, documents = [each.own.sentence for each in drafts], [each for each, _ in places]
    salience = Salience(sentences, documents)
    presentable = {i for i, each in enumerate(sentences) if is_presentable(each)}
    independent = {i for i in presentable if not leans_on_context(sentences[i])}
    eligible = independent or presentable or set(range(len(sentences)))

    def entry(members: list[int]) -> tuple[int, float, int, list[int]]:
        best = max(eligible.intersection(members), key=lambda each: (salience.of(each), -each))
        return -len({documents[each] for each in members}), -salience.of(best), best, members

    queue = sorted(entry(each) for each in cluster(sentences, documents) if eligible & set(each))
    while queue:
        stale = heapq.heappop(queue)
        _, _, best, members = fresh = entry(stale[-1])
        # Salience only falls as the summary grows, so an unchanged entry is still the best.
        if fresh != stale:
            heapq.heappush(queue, fresh)
        elif salience.novelty(best) >= _LEAST_NOVELTY:
            salience.say(best)
            others = [each for each in members if documents[each] != documents[best]]
            similar = [v for each in others[:_MOST_SIMILAR] for v in drafts[each].translations]
            support = sorted({documents[each] for each in members})
            yield Pick(replace(drafts[best], similar=similar), places[best][1], support)


class _SummaryWriter:
    def __init__(self, redundancy: Redundancy, compressor: Compressor, max_words: int) -> None:
        self.sentences: list[SummarySentence] = []
        self._redundancy = redundancy
        self._compressor = compressor
        self._room = max_words
        self._known: set[Profile] = set()
        self._compressions = 0

    def add(self, pick: Pick, proposed: list[Replacement]) -> None:
        """Appends a sentence to the summary, unless it cannot be made to fit."""
        own, known = pick.draft.own, set(self._known)
        people = list(self._redundancy.references.present(own.witness, pick.row, known))
        text, _ = rewrite(own.sentence, accept(pick.draft, proposed, settled=people))
        text = _DATELINE.sub("", text)
        fitted = text if count_words(text) <= self._room else self._compress(text, people)
        if fitted is None:
            return
        document, translation = own.witness
        source = SentenceOrigin(
            document=document,
            translation=None if translation == PLAIN else translation,
            sentence=pick.row,
            text=own.sentence.text,
        )
        self.sentences.append(
            SummarySentence(
                text=fitted,
                source=source,
                support=len(pick.documents),
                documents=pick.documents,
                compressed=fitted != text,
            )
        )
        self._room -= count_words(fitted)
        self._known = known

    def _compress(self, text: str, people: list[Replacement]) -> str | None:
        """Shortens a sentence to the room that is left, or returns None.

        Only an opening sentence is cut hard, since without it there would be no summary.
        """
        mild = self._room >= _LEAST_RATIO * count_words(text)
        affordable = self._compressions < _MOST_COMPRESSIONS
        if (
            not affordable
            or (self.sentences and not mild)
            or len(tokenize(text)) > MAX_COMPRESSED_TOKENS
        ):
            return None
        self._compressions += 1
        request = CompressRequest(
            text=text,
            max_words=self._room,
            keep=tuple(each.text for each in people),
            style=Style.CONCISE if mild else Style.HEADLINE,
        )
        result = self._compressor.compress(request, self._redundancy.evidence)
        return result.text if result.met else None
