"""Tells which sentences can stand in a summary, and which need another sentence before them."""

from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

from streamer.repair import lexicon
from streamer.repair.quotations import is_quoted
from streamer.similarity.blend.word_vectors import shipped_word_vectors
from streamer.summary.agreement.details import Name
from streamer.summary.statements import Reports, Statement
from streamer.summary.weights import probability
from streamer.text.parsed import FINITE, SUBJECTS, Sentence, Span, TreeNode
from streamer.text.quotation_marks import find_quotations
from streamer.text.tokens import is_word
from streamer.text.word_lists import word_list, word_set

_SHORTEST, _LONGEST = 3, 80
_REACH = 8  # A name or an opening quotation mark is looked for this many sentences back.
_DANGLING_OPENERS = word_set(
    "it they its their this that these those but and so however here also yet still instead "
    "meanwhile then both others such or additionally moreover furthermore nonetheless "
    "nevertheless likewise similarly consequently therefore thus"
)
_THIRD_PERSON = word_set("he she his her him")
_FIRST_AND_SECOND_PERSON = word_set("i me my we our you your")
_PEOPLE = word_set("man woman boy girl child mother father")
# A noun that is close in meaning to one of these can stand for a named body.
_BODIES = word_list(
    "company firm manufacturer retailer airline bank organization agency group club"
)
_CLOSE_IN_MEANING = 0.6


def is_presentable(statement: Statement) -> bool:
    """Whether a sentence is a whole statement: no headline, link, question or part of a quote."""
    sentence = statement.sentence
    forms = Counter(sentence.forms)
    around = statement.report[max(statement.at - _REACH, 0) : statement.at + _REACH]
    is_unpunctuated = not any(ends_with_a_stop(each.text) for each in around)
    return (
        _SHORTEST <= sum(map(is_word, sentence.forms)) <= _LONGEST
        and (ends_with_a_stop(sentence.text) or is_unpunctuated)
        and not sentence.text.rstrip("\"'”’)").endswith(("..", "…", "?", ":"))
        and not FINITE.isdisjoint(sentence.tags)
        and forms['"'] % 2 == 0
        and forms["("] == forms[")"]
        and not any("://" in form or ".com/" in form or form[0] == "@" for form in forms)
    )


def ends_with_a_stop(text: str) -> bool:
    return text.rstrip("\"'”’)]").endswith((".", "!", "?", "…"))


def is_boilerplate(statement: Statement) -> bool:
    """Whether a sentence is about the site and not the event, as a slogan or a credit is."""
    return probability("boilerplate", {"vector": statement.vector}) > 0.5


def lacks_a_speaker(statement: Statement) -> bool:
    """Whether a sentence is someone's speech, and does not say whose."""
    unquoted = _unquoted(statement.sentence)
    is_told = any(word.tag in FINITE or word.form == "according" for word in unquoted)
    return (
        (not is_told and len(unquoted) < len(statement.sentence.words))
        or any(word.form in _FIRST_AND_SECOND_PERSON and word.tag[:3] == "PRP" for word in unquoted)
        or _is_inside_a_quotation(statement)
    )


def leans_on_context(statement: Statement) -> bool:
    """Whether a sentence opens with a word like "This", or has a "he" or "they" out of the blue."""
    unquoted = _unquoted(statement.sentence)
    if unquoted and unquoted[0].form in _DANGLING_OPENERS and unquoted[0].at == 0:
        return True
    if any(_points_back(word) for word in unquoted):
        return True
    before_a_person = takewhile(lambda word: not _may_be_a_person(word), unquoted)
    before_a_plural = takewhile(lambda word: word.tag not in ("NNS", "NNPS", "CC"), unquoted)
    return any(word.form in _THIRD_PERSON for word in before_a_person) or any(
        word.form in ("they", "them") for word in before_a_plural
    )


def _points_back(word: TreeNode) -> bool:
    """Whether a word is a bare "this" or "that", as in "Peru matched that"."""
    return word.form in ("this", "that") and word.tag == "DT" and word.relation != "det"


def _may_be_a_person(word: TreeNode) -> bool:
    return word.tag == "NNP" or (word.form,) in lexicon.roles() or word.form in _PEOPLE


def awaited_names(statement: Statement, reports: Reports) -> Iterator[Name]:
    """Yields the names that the sentence's "the company" or "the senator" stand for."""
    for word in _unquoted(statement.sentence):
        is_definite = [each.form for each in word.dependents("det")] == ["the"]
        is_bare = is_definite and not word.dependents("appos", "prep", "relcl", "acl")
        if word.tag != "NN" or not is_bare or not (sort := _sort_of(word)):
            continue
        if any(name.span.start < word.extent.start for name in _names(statement, sort)):
            continue
        sources = earlier = _before(statement)
        if sort == "group":  # Where this report does not name it, another may.
            near = reports.counterparts(statement)
            sources = [*earlier, *near, *(each for other in near for each in _before(other))]
        subjects = (n for each in sources for n in _names(each, sort) if _is_subject(each, n))
        others = (name for each in earlier for name in _names(each, sort) if name.sort == sort)
        if name := next(subjects, None) or next(others, None):
            yield name


def _before(statement: Statement) -> list[Statement]:
    """Lists the sentences just before one in its report, the nearest first."""
    return statement.report[max(statement.at - _REACH, 0) : statement.at][::-1]


def _sort_of(noun: TreeNode) -> str | None:
    if (noun.form,) in lexicon.roles() and noun.relation in SUBJECTS and not _is_a_body(noun.form):
        return "person"
    return "group" if _is_a_body(noun.form) else None


def _is_a_body(noun: str) -> bool:
    own, *bodies = shipped_word_vectors().of_phrases([(each,) for each in (noun, *_BODIES)])
    return bool(max(own @ each for each in bodies) > _CLOSE_IN_MEANING)


def _names(statement: Statement, sort: str) -> list[Name]:
    """Lists the names that may be of a sort. The parser often takes a firm for a person."""
    names = [each for each in statement.details if isinstance(each, Name)]
    if sort == "person":
        return [each for each in names if each.sort == sort]
    return [
        each
        for each in names
        if each.sort in (sort, "")
        or (len(each.stems) == 1 and not each.aliases and _is_subject(statement, each))
    ]


def _is_subject(statement: Statement, name: Name) -> bool:
    return any(word.relation in SUBJECTS for word in statement.sentence[range(*name.span)])


def _unquoted(sentence: Sentence) -> list[TreeNode]:
    quotations = [place for place, _ in find_quotations(sentence.text)]
    return [word for word in sentence.words if not any(word.start in each for each in quotations)]


def _is_inside_a_quotation(statement: Statement) -> bool:
    """Whether a sentence with no quotation marks follows one that opened a quotation."""
    if '"' in statement.sentence.forms:
        return False
    for earlier in _before(statement):
        sentence = earlier.sentence
        if '"' in sentence.forms:
            return is_quoted(sentence, Span(len(sentence), len(sentence)))
    return False
