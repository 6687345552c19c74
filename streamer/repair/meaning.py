"""Holds a sentence to what the translations agree on, in words that no list of facts holds.

A word's votes include those for its synonyms, so "injured" and "wounded" outvote "killed".
"""

from collections.abc import Sequence

from streamer.repair.content_words import content_counts, is_content, stem
from streamer.repair.facts import have_same_facts
from streamer.repair.phrases.options import PhraseOption
from streamer.repair.synonyms import backers_of_words, mean_the_same
from streamer.text.common_words import common_words
from streamer.text.tokens import Phrase


def keeps_meaning(own: PhraseOption, words: Phrase, voters: Sequence[Phrase]) -> bool:
    """Whether a swap keeps what half of the voters say, and adds only what most of them say.

    Words may always give way to synonyms, and a garbled phrase is kept only by a majority.
    """
    lost, gained = _changes(own, words)
    unbacked = [word for word in gained if _lead(word, voters) <= 0]
    if any(w.isalpha() and w not in common_words() and _lead(w, voters) < 0 for w in unbacked):
        return False  # A name that most voters lack is no rewording of anything.
    if len(unbacked) > len(lost):
        return False
    least_lead = 1 if _is_garbled(own.text) else 0
    if all(_lead(word, voters) < least_lead for word in lost):
        return True
    return bool(gained) and mean_the_same(lost, gained)


def outvotes(own: PhraseOption, words: Phrase, voters: Sequence[Phrase]) -> bool:
    """Whether a swap puts what most voters say in the place of what few of them say."""
    lost, gained = _changes(own, words)
    return (
        bool(lost and gained)
        and all(_lead(word, voters) < 0 for word in lost)
        and all(_lead(word, voters) > 0 for word in gained)
    )


def corrects_a_slip(own: PhraseOption, other: PhraseOption, voters: Sequence[Phrase]) -> bool:
    """Whether a swap changes a single word into an English one that every other voter has.

    The two must be the same part of speech, but not synonyms, among which the score may choose.
    """
    return (
        len(own.words) == len(other.words) == 1
        and own.version.sentence.tag(own.span.start) == other.version.sentence.tag(other.span.start)
        and not _is_garbled(other.text)
        and outvotes(own, other.words, voters)
        and _lead(other.words[0], voters) == len(voters) - 2
        and not mean_the_same(own.words, other.words)
    )


def words_lacking(own: Phrase, voters: Sequence[Phrase]) -> float:
    """Counts the words that most voters say and one does not. Only the unanimous count in full."""
    voter, others = voters.index(own), len(voters) - 1
    backed = backers_of_words(tuple(voters)).values()
    counts = (len(each) for each in backed if voter not in each and 2 * len(each) > len(voters))
    return sum((2 * count / others - 1) ** 2 for count in sorted(counts))


def mixes_claims(before: Phrase, after: Phrase, voters: Sequence[Phrase]) -> bool:
    """Whether edits join a word to facts with which no voter says it.

    So "sold in March" and "bought in May" give neither "sold in May" nor "bought in March".
    """
    words = set(content_counts(after))
    if have_same_facts(before, after):
        words -= set(content_counts(before))
    if not words:
        return False
    backers = backers_of_words(tuple(voters))
    agreeing = {at for at, each in enumerate(voters) if have_same_facts(each, after)}
    return any(backers[word].isdisjoint(agreeing) for word in words if word in backers)


def _changes(own: PhraseOption, words: Phrase) -> tuple[Phrase, Phrase]:
    """Lists the content words that a swap takes out of the sentence, and those that it adds."""
    said = content_counts(own.version.sentence.forms)
    left = said - content_counts(own.words) + content_counts(words)
    lost = tuple(word for word in own.words if is_content(word) and stem(word) not in left)
    return lost, tuple(word for word in words if is_content(word) and stem(word) not in said)


def _lead(word: str, voters: Sequence[Phrase]) -> int:
    """Gives the number of voters that say a word, less the number that do not."""
    return 2 * len(backers_of_words(tuple(voters)).get(stem(word), ())) - len(voters)


def _is_garbled(text: str) -> bool:
    """Whether a text has a word in lower case that is not English, as one left untranslated is."""
    return any(w.isalpha() and w.islower() and w not in common_words() for w in text.split())
