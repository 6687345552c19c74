"""Words a chosen sentence for the summary: mends it, introduces its people, and trims it to fit."""

import re
from dataclasses import replace
from functools import cache

from streamer.compression.compressor import Compressor
from streamer.compression.length import count_words
from streamer.compression.request import CompressRequest
from streamer.compression.style import Style
from streamer.models.entailment import EntailmentModel, Stance
from streamer.repair.people.generation import Profile
from streamer.repair.redundancy import Redundancy
from streamer.repair.rewriting import accept, rewrite
from streamer.summary.standing_alone import ends_with_a_stop
from streamer.summary.statements import Statement
from streamer.text.limits import MAX_COMPRESSED_TOKENS
from streamer.text.tokens import tokenize

_MOST_COMPRESSIONS = 6
_MOST_SIMILAR = 20
_SURE = 0.9
DATELINE = re.compile(
    r"^(?:[A-Z][A-Z. ]{3,30}(?:, [A-Z][\w. ]{1,20})? ?(?:\(\w+\) ?)?(?:[-–]+ |— ?)"
    r"|(?:[A-Z][\w.,]+ ){0,3}\([A-Z]{2,5}\) ?(?:[-–—]+ ?|(?<! )))(?=[A-Z])",
    re.MULTILINE,
)


class Wording:
    def __init__(
        self, redundancy: Redundancy, compressor: Compressor, entailment: EntailmentModel
    ) -> None:
        self._redundancy, self._compressor, self._entailment = redundancy, compressor, entailment
        self._compressions = 0
        self.trim = cache(self._trim)

    def mend(
        self, statement: Statement, witnesses: list[Statement], known: set[Profile]
    ) -> tuple[str, tuple[str, ...]]:
        """Returns a sentence's text and its references to people, and adds those to `known`.

        Only the witnesses, which say the same, may lend it a noun phrase.
        """
        similar = [v for each in witnesses[:_MOST_SIMILAR] for v in each.draft.translations]
        draft = replace(statement.draft, similar=similar)
        people = list(self._redundancy.references.present(draft.own.witness, statement.row, known))
        proposed = self._redundancy.propose(draft)
        text, _ = rewrite(statement.sentence, accept(draft, proposed, settled=people))
        return _whole(text), tuple(each.text for each in people)

    def quote(self, statement: Statement) -> str:
        """Returns a sentence as its report has it, for a point on which reports differ."""
        return _whole(statement.text)

    def _trim(self, text: str, room: int, keep: tuple[str, ...], style: Style) -> str | None:
        """Shortens a sentence, unless no result passes compress's checks and follows from it."""
        if self._compressions >= _MOST_COMPRESSIONS or len(tokenize(text)) > MAX_COMPRESSED_TOKENS:
            return None
        self._compressions += 1
        request = CompressRequest(text=text, max_words=room, keep=keep, style=style)
        result = self._compressor.compress(request, self._redundancy.evidence)
        if not result.met or count_words(result.text) > room:
            return None
        is_true = self._entailment.stances(text, result.text)[Stance.SUPPORTS] > _SURE
        return _whole(result.text) if is_true else None


def _whole(text: str) -> str:
    text = DATELINE.sub("", text)
    return text if ends_with_a_stop(text) else f"{text.rstrip(',;:')}."
