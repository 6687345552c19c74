"""Describes an option as the judge reads it: which characters go, and what replaces them."""

from streamer.compression.options import EditOption, NewWord
from streamer.compression.punctuation import SEPARATORS, STOPS
from streamer.models.judge_input import Mark
from streamer.rules.trials import as_text
from streamer.text.parsed import Sentence


def mark_of(sentence: Sentence, option: EditOption) -> Mark:
    """Marks what an option changes, without the punctuation or the words that stay at its ends."""

    def is_plain(token: int | NewWord) -> bool:
        return not isinstance(token, int) or sentence.forms[token] not in SEPARATORS | STOPS

    source = list(filter(is_plain, option.span)) or list(option.span)
    target = list(filter(is_plain, option.output()))
    is_contraction = not option.gaps and any(word.is_attached for word in option.added)
    for edge in () if is_contraction else (0, -1):
        while len(source) > 1 and target and source[edge] == target[edge]:
            del source[edge], target[edge]
    forms = tuple(sentence.forms[each] if isinstance(each, int) else each.form for each in target)
    return Mark(sentence.starts[source[0]], sentence.ends[source[-1]], as_text(forms))
