"""Tells whether a span of a sentence stands inside quotation marks."""

from streamer.text.parsed import Sentence, Span


def is_quoted(sentence: Sentence, span: Span) -> bool:
    marks = [index for index, form in enumerate(sentence.forms) if form == '"']
    # A quotation that began in an earlier sentence shows only by its closing mark.
    inherited = bool(marks) and _closes(sentence, marks[0])
    return (sum(index < span.start for index in marks) + inherited) % 2 == 1


def _closes(sentence: Sentence, mark: int) -> bool:
    before, after = sentence.text[: sentence.starts[mark]], sentence.text[sentence.ends[mark] :]
    return bool(before[-1:].strip()) and not after[:1].isalnum()
