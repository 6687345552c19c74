"""Proposes to swap each noun phrase for the best one that fits its place."""

from collections.abc import Iterator, Sequence

from streamer.repair.consensus import agreement
from streamer.repair.documents import PLAIN
from streamer.repair.facts import differ_only_in_facts, restores_a_fact
from streamer.repair.phrases.fit import as_written_in, fits
from streamer.repair.phrases.options import Choice, PhraseOption, choices_in
from streamer.repair.phrases.selection import PhraseSelector, Scored
from streamer.repair.quotations import is_quoted
from streamer.repair.rewriting import Replacement, alternatives, forms_after
from streamer.repair.versions import Draft, is_lone_slip
from streamer.text.tokens import Phrase


def propose_swaps(drafts: Sequence[Draft], selector: PhraseSelector) -> list[list[Replacement]]:
    """Proposes swaps for each draft. Of two swaps for the same phrase, the better comes first."""
    disputed = [
        (number, choice)
        for number, draft in enumerate(drafts)
        for choice in choices_in(draft)
        if len({each.words for each in choice.options}) > 1
    ]
    scores = selector.score([choice for _, choice in disputed])
    swaps: list[list[Replacement]] = [[] for _ in drafts]
    for (number, choice), scored in zip(disputed, scores, strict=True):
        swaps[number] += _swaps(choice, scored, selector.margin)
    return swaps


def _swaps(choice: Choice, scores: Scored, margin: float) -> Iterator[Replacement]:
    own, *others = choice.options
    sentence = own.version.sentence
    translated = own.version.witness.translation != PLAIN
    if translated and own.version.trust >= max(each.trust for each in choice.voters):
        margin *= 2  # The best translation has the least to gain.
    better = [each for each in others if scores[each.words] - scores[own.words] > margin]
    restoring = [each for each in others if _only_restores_a_fact(each, choice)]
    for option in [*restoring, *sorted(better, key=lambda each: -scores[each.words])]:
        if not (fits(own, option) and _may_borrow(option, choice)):
            continue
        text = as_written_in(own, option)
        swap = Replacement("noun_phrase", own.span, text, alternatives(choice.options, scores))
        after = forms_after(sentence, [swap])
        lone = is_lone_slip(after, [each for each in choice.voters if each is not own.version])
        allowed = own.version.can_learn_from(choice.backers(option), clear_case=lone)
        gains = allowed and _backing(after, choice) > _backing(sentence.forms, choice)
        if gains or option in restoring:
            yield swap


def _only_restores_a_fact(option: PhraseOption, choice: Choice) -> bool:
    """Whether an option only restores a negation or number that most translations here have."""
    own = choice.own
    if not differ_only_in_facts(own.words, option.words):
        return False
    sentence, home = own.version.sentence, own.version.witness.document
    voters = [each.sentence.forms for each in choice.voters if each.witness.document == home]
    after = forms_after(sentence, [Replacement("noun_phrase", own.span, option.text)])
    return restores_a_fact(sentence.forms, after, voters)


def _may_borrow(option: PhraseOption, choice: Choice) -> bool:
    """Whether the sentence may take this option's wording.

    A quotation in an original English text stays, and a name gives way to a description only by
    majority. Another report may mean something else, so it takes two of them to outvote this one.
    """
    own = choice.own
    home = own.version.witness
    if home.translation == PLAIN and is_quoted(own.version.sentence, own.span):
        return False
    outvoted = 2 * len(choice.backers(option)) > len(choice.voters)
    if _names_someone(own) and not _names_someone(option) and not outvoted:
        return False
    documents = {each.witness.document for each in choice.backers(option)}
    rivals = {each.witness.document for each in choice.backers(own)}
    return home.document in documents or len(documents) > len(rivals)


def _names_someone(option: PhraseOption) -> bool:
    entities = option.version.sentence.entities
    return any(label == "PERSON" and span.overlaps(option.span) for span, label in entities.items())


def _backing(forms: Phrase, choice: Choice) -> float:
    """Measures how well a whole sentence agrees with the other sources, weighted by their trust."""
    own = choice.own.version
    others = [each for each in choice.voters if each is not own]
    return sum(each.trust * agreement(forms, each.sentence.forms) for each in others)
