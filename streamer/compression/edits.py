"""Lists what a rendering changed, as replacements that turn the source into the output."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from streamer.compression.decoder import Candidate
from streamer.compression.judging import joint_risk
from streamer.compression.options import EditOption
from streamer.compression.rendering import Piece, text_of
from streamer.compression.request import CompressionEdit, EditKind
from streamer.text.parsed import Sentence
from streamer.text.prose import Prose

_ADJUSTMENT = "punctuation, capitals and articles"
_JOIN = "wrapped line"


class _Stretch(NamedTuple):
    """A stretch of the source text, and the text that the output has in its place."""

    start: int
    end: int
    target: str
    option: EditOption | None
    is_changed: bool = True


def list_edits(candidate: Candidate, offset: int) -> Iterator[CompressionEdit]:
    """Yields a sentence's edits. `offset` is where the sentence starts in the request's text."""
    sentence, options = candidate.sentence, candidate.options
    stretches = _stretches(sentence, options, candidate.pieces)
    for (is_changed, option), group in groupby(stretches, lambda s: (s.is_changed, s.option)):
        if not is_changed:
            continue
        run = list(group)
        start, end, target = run[0].start, run[-1].end, "".join(each.target for each in run)
        if sentence.text[start:end][:1] == target[:1] == " ":
            start, target = start + 1, target[1:]
        covered = _covered_by(option, options) if option else []
        yield CompressionEdit(
            kind=option.kind if option else EditKind.ADJUSTMENT,
            start=offset + start,
            end=offset + end,
            source=sentence.text[start:end],
            target=target,
            rule=option.rule if option else _ADJUSTMENT,
            evidence=option.evidence if option else None,
            scores=option.scores if option else None,
            lossless=all(each.is_lossless for each in covered),
            risk=round(joint_risk(covered), 4),
        )


def place_in_source(prose: Prose, edits: Iterable[CompressionEdit]) -> list[CompressionEdit]:
    """Turns edits of the joined text into edits of the source, and adds those that join lines."""
    placed = []
    for edit in edits:
        span = prose.in_source(edit.start, edit.end)
        source = prose.source[span.start : span.stop]
        place = {"start": span.start, "end": span.stop, "source": source}
        placed.append(edit.model_copy(update=place))
    joins = []
    for join in prose.joins:
        start, end = join.source.start, join.source.stop
        before = bisect_right(placed, start, key=lambda edit: edit.start)
        if not before or placed[before - 1].end < end:
            joins.append(
                CompressionEdit(
                    kind=EditKind.ADJUSTMENT,
                    start=start,
                    end=end,
                    source=prose.source[start:end],
                    target=prose.text[join.target.start : join.target.stop],
                    rule=_JOIN,
                )
            )
    return sorted([*placed, *joins], key=lambda edit: edit.start)


def _stretches(
    sentence: Sentence, options: Sequence[EditOption], pieces: Sequence[Piece]
) -> Iterator[_Stretch]:
    """Yields, in order, each source token with the space before it, and each insertion."""
    takers = {
        at: option
        for option in reversed(options)  # a reordering takes the credit for edits inside it
        for at in (option.span if _is_listed_whole(option) else option.removed)
    }
    copies, insertions = {}, defaultdict(list)
    for piece in pieces:
        if piece.maker or piece.source is None:
            insertions[piece.place].append(piece)
        else:
            copies[piece.place] = text_of([piece])
    start = 0
    for at in range(len(sentence) + 1):
        for piece in insertions[at]:
            yield _Stretch(start, start, text_of([piece]), piece.maker)
        if at < len(sentence):
            end, target = sentence.nodes[at].end, copies.get(at, "")
            taker = takers.get(at)
            yield _Stretch(
                start, end, target, taker, bool(taker) or target != sentence.text[start:end]
            )
            start = end


def _covered_by(option: EditOption, options: Sequence[EditOption]) -> list[EditOption]:
    """Lists the options that one edit reports: a reordering also stands for those inside it."""
    if not option.reorders:
        return [option]
    return [each for each in options if each.span.start in option.span]


def _is_listed_whole(option: EditOption) -> bool:
    """Whether an option is reported as one edit that includes the words it keeps.

    The user then sees "in order to" replaced by "to", rather than "in order" deleted.
    """
    return option.reorders or (option.kind is EditKind.PARAPHRASE and not option.gaps)
