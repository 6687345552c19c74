"""Turns labelled rules and rated pairs into the texts that the network learns from."""

import random
import string
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from streamer.evaluation.rated_pairs import RatedPair
from streamer.models.judge import JudgeLabel
from streamer.rules.trials import STAND_INS, Trial, as_text, trial_alone
from training.judge.labels import WRONG_SENSE, LabelledRule

_SHARE_IN_CONTEXT = 0.45
_SHARE_UNRELATED, _SHARE_MISSPELT, _SHARE_JUNK = 0.08, 0.04, 0.02


@dataclass(frozen=True)
class Lesson:
    """Two texts with their relation or people's rating from 0 to 1."""

    texts: tuple[str, str]
    relation: JudgeLabel | None = None
    rating: float = 0.0


def draw_lessons(
    rules: Sequence[LabelledRule], rated: Sequence[RatedPair], chance: random.Random
) -> Iterator[Lesson]:
    """One pass over the data. Each pass draws other contexts, directions and words for gaps."""
    for labelled in rules:
        for trial, relation in _trials(labelled, rules, chance):
            if chance.random() < 0.5:
                yield Lesson(trial.texts(), relation)
            else:
                yield Lesson(trial.texts()[::-1], relation.mirrored)
    for pair in rated:
        first, second = chance.sample([as_text(pair.first), as_text(pair.second)], 2)
        yield Lesson((first, second), rating=(pair.rating - 1) / 4)


def _trials(
    labelled: LabelledRule, rules: Sequence[LabelledRule], chance: random.Random
) -> Iterator[tuple[Trial, JudgeLabel]]:
    stand_ins = {label: chance.sample(words, len(words)) for label, words in STAND_INS.items()}
    alone = trial_alone(labelled.rule, stand_ins)
    whole = replace(alone, left=labelled.left, right=labelled.right)
    if labelled.label == WRONG_SENSE:
        yield from [(whole.within(chance.choice([5, 8])), labelled.relation)] * 2
        return
    yield alone, labelled.relation
    if whole != alone and chance.random() < _SHARE_IN_CONTEXT:
        yield whole.within(chance.choice([2, 3, 4, 5, 8])), labelled.relation
    if labelled.relation is JudgeLabel.SAME:
        # The labels hold only near misses, and users also ask about nonsense and typing errors.
        trial = chance.choice([alone, alone, whole.within(3)])
        if chance.random() < _SHARE_UNRELATED:
            other = trial_alone(chance.choice(rules).rule).target
            yield replace(trial, target=other), JudgeLabel.DIFFERENT
        if chance.random() < _SHARE_JUNK:
            source = chance.choice([trial.source, _junk(chance)])
            yield replace(trial, source=source, target=_junk(chance)), JudgeLabel.DIFFERENT
        if chance.random() < _SHARE_MISSPELT:
            words = chance.choice([trial.source, trial.target])
            if (misspelt := _misspelt(words, chance)) != words:
                yield replace(trial, target=misspelt), JudgeLabel.DIFFERENT


def _junk(chance: random.Random) -> tuple[str, ...]:
    """Random letters and digits, often repeated, as in an identifier or a stuck key."""
    letters = chance.choices(string.ascii_lowercase + string.digits, k=chance.randint(2, 8))
    return ("".join(letters) * chance.choice([1, 1, 1, 3, 10]),)


def _misspelt(words: tuple[str, ...], chance: random.Random) -> tuple[str, ...]:
    longest = max(words, key=len)
    garbled = longest[:2] + "".join(chance.sample(longest[2:], len(longest[2:])))
    return tuple(garbled if word == longest else word for word in words)
