"""Holds texts as they were found, and makes them ready to count."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, filterfalse, groupby
from operator import itemgetter

from streamer.ingest.reading.problems import Doubt, Problems, Reason, RefusedError
from streamer.text.cleaning import clean, may_have_markup
from streamer.text.limits import MAX_MESSAGE_BYTES
from streamer.text.sentences import split_sentences
from streamer.text.wrapping import join_lines

# These are the scripts of Thai, Lao, Burmese, Khmer, Japanese and Chinese.
_SCRIPT = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]"
_UNSPACED = re.compile(f"{_SCRIPT}{_SCRIPT}{{3,}}")  # A search skips quickly to a first character.


@dataclass(slots=True)
class Passage:
    """Holds texts as they stand in a record or a file, with the record's own time and source."""

    parts: list[str]
    place: str
    """How a message names the record, such as by its file and line."""
    time: int | None = None
    source: str | None = None
    is_wrapped: bool = False
    """Whether the parts are the lines of one paragraph."""

    def keeping(self, is_kept: Sequence[bool]) -> "Passage":
        """Leaves out some parts. The lines on either side of a gap no longer run on."""
        if not self.is_wrapped or all(is_kept):
            return replace(self, parts=list(compress(self.parts, is_kept)))
        runs = groupby(zip(is_kept, self.parts, strict=True), itemgetter(0))
        parts = [_joined([line for _, line in run]) for kept, run in runs if kept]
        return replace(self, parts=parts, is_wrapped=False)

    def words(self, problems: Problems, *, paragraphs: bool) -> list[str]:
        """Returns the texts without their markup, and with their wrapped lines joined."""
        if self.is_wrapped:
            texts = [_joined(self.parts)]
        else:
            texts = list(map(join_paragraphs, self.parts)) if paragraphs else self.parts
        whole = "".join(texts)  # One look at all the texts settles most checks.
        if may_have_markup(whole):
            texts = list(map(clean, texts))
        for text in () if whole.isascii() else filterfalse(str.isascii, texts):
            if 3 * sum(map(len, _UNSPACED.findall(text))) > len(text):
                message = "words are cut at spaces, so Chinese, Japanese or Thai needs them added."
                problems.note(Doubt.UNSPACED, self.place, message)
        if len(whole) > MAX_MESSAGE_BYTES // 4:
            texts = [part for text in texts for part in _within_limit(text)]
        return texts


def words_at_once(passages: Sequence[Passage]) -> list[str] | None:
    """Returns the words of passages that have one short text each, unless any needs more care."""
    texts = [each.parts[0] for each in passages if len(each.parts) == 1 and not each.is_wrapped]
    if len(texts) < len(passages) or max(map(len, texts), default=0) > MAX_MESSAGE_BYTES // 4:
        return None
    if may_have_markup("".join(texts)):
        texts = list(map(clean, texts))
    return None if any(map(_UNSPACED.search, filterfalse(str.isascii, texts))) else texts


def join_paragraphs(text: str) -> str:
    groups = groupby(map(str.strip, text.splitlines()), key=bool)
    return "\n".join(" ".join(lines) + " " if filled else "" for filled, lines in groups).strip()


def _joined(lines: list[str]) -> str:
    """Joins wrapped lines, without the marks that quote them in a mail."""
    is_quoted = all(line.startswith(">") for line in lines)
    text = "\n".join([line.lstrip("> \t") for line in lines] if is_quoted else lines)
    return join_lines(text)


def _within_limit(text: str) -> list[str]:
    """Cuts a text that is too long to count, such as a whole book, into its sentences."""
    if len(text.encode(errors="ignore")) <= MAX_MESSAGE_BYTES:
        return [text]
    sentences = split_sentences(text)
    if any(len(each.encode(errors="ignore")) > MAX_MESSAGE_BYTES for each in sentences):
        raise RefusedError("a sentence may hold 1 MiB at most.", Reason.TOO_LARGE)
    return sentences
