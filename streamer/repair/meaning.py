"""Stops a swap from changing what the translations agree on, in words that no list of facts holds.

It takes the rule scorer to tell that "began" may replace "started", but "injured" not "killed".
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from streamer.repair.content_words import content_counts, is_content, stem
from streamer.repair.phrases.options import PhraseOption
from streamer.rules.request import Relation
from streamer.rules.trials import Trial
from streamer.rules.verdicts import judge_trials
from streamer.text.common_words import common_words
from streamer.text.tokens import Phrase


def keeps_meaning(own: PhraseOption, words: Phrase, voters: Sequence[Phrase]) -> bool:
    """Whether a swap keeps what half of the voters say, and adds only what most of them say.

    Words may always give way to synonyms, and a garbled phrase is kept only by a majority.
    """

    def lead(word: str) -> int:
        return sum(1 if stem(word) in content_counts(each) else -1 for each in voters)

    said = content_counts(own.version.sentence.forms)
    left = said - content_counts(own.words) + content_counts(words)
    lost = tuple(word for word in own.words if is_content(word) and stem(word) not in left)
    gained = tuple(word for word in words if is_content(word) and stem(word) not in said)
    if any(word.isalpha() and word not in common_words() and lead(word) < 0 for word in gained):
        return False  # A name that most voters lack is no rewording of anything.
    if sum(lead(word) <= 0 for word in gained) > len(lost):
        return False
    least_lead = 1 if _is_garbled(own.text) else 0
    if all(lead(word) < least_lead for word in lost):
        return True
    return bool(gained) and _mean_the_same(lost, gained)


def words_lacking(forms: Phrase, voters: Sequence[Phrase]) -> int:
    """Counts the content words that most voters have and a sentence lacks."""
    return len(_majority_words(tuple(voters)).difference(content_counts(forms)))


@lru_cache(maxsize=16)
def _majority_words(voters: tuple[Phrase, ...]) -> set[str]:
    votes = Counter(word for each in voters for word in content_counts(each))
    return {word for word, count in votes.items() if 2 * count > len(voters)}


def _is_garbled(text: str) -> bool:
    """Whether a text has a word in lower case that is not English, as one left untranslated is."""
    return any(w.isalpha() and w.islower() and w not in common_words() for w in text.split())


@lru_cache(maxsize=4096)
def _mean_the_same(source: Phrase, target: Phrase) -> bool:
    [verdict] = judge_trials([Trial(source, target)])
    return verdict.relation is Relation.SAME
