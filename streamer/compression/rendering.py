"""Applies options to a sentence, and mends its punctuation, spaces, capitals and articles."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from streamer.compression.articles import INDEFINITE_ARTICLES, article_before, is_article
from streamer.compression.options import EditOption, NewWord
from streamer.compression.punctuation import DASHES, LISTED, STOPS, Punctuation
from streamer.compression.request import EditKind
from streamer.text.parsed import FINITE, Sentence, TreeNode
from streamer.text.tokens import is_word


@dataclass(slots=True)
class Piece:
    """A token of the output."""

    form: str
    text: str
    source: int | None
    """The index of the source token that this copies, or None for a new word."""
    place: int
    """The index of the source token that this stands at or, if new or moved, before."""
    maker: EditOption | None = None
    """The option that added or moved this token, if any did."""
    is_attached: bool = False
    space: str = ""

    def follows(self, other: "Piece") -> bool:
        return other.source is not None and self.source == other.source + 1


def render(sentence: Sentence, marks: Punctuation, options: Sequence[EditOption]) -> list[Piece]:
    pieces = list(_expand(sentence, range(len(sentence)), deque(options)))
    if options:
        pieces = _without_strays(marks, _without_orphans(sentence, marks, options, pieces))
    if options and pieces:
        _close(sentence, marks, pieces)
        _mend_articles(sentence, marks, pieces)
        _mend_possessives(sentence, marks, pieces)
        _mend_capitals(sentence, marks, pieces)
    for left, right in pairwise(pieces):
        right.space = _space(sentence, marks, left, right)
    return pieces


def text_of(pieces: Sequence[Piece]) -> str:
    return "".join(piece.space + piece.text for piece in pieces)


def _expand(sentence: Sentence, span: range, options: deque[EditOption]) -> Iterator[Piece]:
    at = span.start
    while at < span.stop:
        if options and options[0].span.start == at:
            option = options.popleft()
            for piece in _apply(sentence, option, options):
                if option.reorders:
                    piece.place, piece.maker = at, option
                yield piece
            at = option.span.stop
        else:
            yield Piece(sentence.forms[at], sentence.nodes[at].text, at, at)
            at += 1


def _apply(sentence: Sentence, option: EditOption, later: deque[EditOption]) -> Iterator[Piece]:
    place = option.span.start
    for symbol in option.target:
        if isinstance(symbol, NewWord):
            text = symbol.text.upper() if sentence.text.isupper() else symbol.text
            yield Piece(symbol.form, text, None, place, option, symbol.is_attached)
        elif isinstance(symbol, range):
            yield from _expand(sentence, symbol, later)
            place = symbol.stop
        else:
            yield from _expand(sentence, range(symbol, symbol + 1), deque())
            place = symbol + 1


def _without_orphans(
    sentence: Sentence, marks: Punctuation, options: Sequence[EditOption], pieces: list[Piece]
) -> list[Piece]:
    """Drops the commas and dashes around phrases that were deleted, or whose heads were."""
    gone = {at for option in options if option.kind is EditKind.DELETION for at in option.removed}

    def needs_no_mark(owner: TreeNode) -> bool:
        words = {node.at for node in sentence[owner.extent] if node.is_spoken}
        head = owner.head
        while owner.relation in LISTED and head.relation == "conj" and head.at in gone:
            head = head.head  # an earlier member
        if words <= gone or head.at in gone:
            return True
        verbs = (each for each in (owner, *owner.children) if each.tag in FINITE)
        is_promoted = any(each.at not in gone for each in verbs)  # "Jones, who is 40" loses "who"
        return is_promoted and any(c.tag[0] == "W" and c.at in gone for c in owner.children)

    orphans = {
        mark
        for mark, owners in marks.owners.items()
        if marks.may_drop(mark) and all(needs_no_mark(sentence.nodes[owner]) for owner in owners)
    }
    return [piece for piece in pieces if piece.source not in orphans]


def _without_strays(marks: Punctuation, pieces: list[Piece]) -> list[Piece]:
    """Drops empty brackets, and separators that edits left at an edge or beside another."""

    def separates(piece: Piece) -> bool:
        return piece.form == "," if piece.source is None else marks.may_drop(piece.source)

    line: list[Piece] = []
    for piece in pieces:
        if not line:
            if separates(piece) and piece.source != 0:
                continue
        elif not piece.follows(line[-1]):
            if piece.source in marks.closers and marks.closers[piece.source] == line[-1].source:
                line.pop()
                continue
            if separates(piece) and (line[-1].source in marks.openers or line[-1].form in STOPS):
                continue
            if separates(line[-1]) and piece.form == ",":
                continue
            if separates(line[-1]) and (separates(piece) or piece.form in STOPS | {")", "]"}):
                line.pop()
        line.append(piece)
    return line


def _close(sentence: Sentence, marks: Punctuation, pieces: list[Piece]) -> None:
    """Ends the output with one stop if the source had one, and drops any comma before it."""
    last = len(sentence) - 1
    if pieces[-1].source == last and len(pieces) > 1 and pieces[-1].follows(pieces[-2]):
        return
    has_stop = pieces[-1].form in STOPS and pieces[-1].source not in marks.verbatim
    stop = pieces.pop() if len(pieces) > 1 and has_stop else None
    end = len(pieces) - 1
    while end and pieces[end].source in marks.closers:
        end -= 1
    if end and marks.may_drop(pieces[end].source or -1) and pieces[end].source != last:
        del pieces[end]
        end -= 1
    while last in marks.closers:
        last -= 1
    if stop and stop.form != ".":
        pieces.append(stop)
    elif not pieces[end].form.endswith(tuple(STOPS)) and sentence.forms[last][-1] in STOPS:
        pieces.append(stop or Piece(".", ".", None, len(sentence), is_attached=True))


def _mend_articles(sentence: Sentence, marks: Punctuation, pieces: list[Piece]) -> None:
    for article, word in pairwise(pieces):
        if (
            article.form not in INDEFINITE_ARTICLES
            or word.follows(article)
            or article.source in marks.verbatim
        ):
            continue
        if article.source is None or is_article(sentence, article.source):
            new = NewWord(word.form, word.text, word.is_attached)
            form = article_before(sentence, new if word.source is None else word.source)
            article.form = form or article.form
            ending = article.form[1:]
            is_upper = article.text == "AN" or sentence.text.isupper()
            article.text = article.text[0] + (ending.upper() if is_upper else ending)


def _is_bare_possessive(sentence: Sentence, marks: Punctuation, mark: Piece) -> bool:
    if mark.form != "'" or not mark.source or mark.source in marks.closers:
        return False
    return sentence.form(mark.source - 1).endswith("s") and not sentence.space_before(mark.source)


def _mend_possessives(sentence: Sentence, marks: Punctuation, pieces: list[Piece]) -> None:
    for owner, mark in pairwise(pieces):
        if mark.source is None and owner.source is not None and mark.form == "'s":
            is_plural = sentence.nodes[owner.source].tag in ("NNS", "NNPS")
            if is_plural and owner.form.endswith("s"):
                mark.form = mark.text = "'"
        elif owner.source is None and _is_bare_possessive(sentence, marks, mark):
            ending = "" if owner.form.endswith("s") else "s"  # "Nations' plan" gives "UN's plan"
            mark.form, mark.text = mark.form + ending, mark.text + ending
        if mark.source is None and "’" in sentence.text:
            mark.text = mark.text.replace("'", "’")


def _mend_capitals(sentence: Sentence, marks: Punctuation, pieces: list[Piece]) -> None:
    first = next((node for node in sentence.nodes if node.is_word), sentence.nodes[0])
    wants_capital = first.text[0].isupper() or first.text[0].isdigit()
    for piece in pieces:
        if piece.source in marks.verbatim:
            wants_capital = False
        elif is_word(piece.form):
            if wants_capital and piece.text.islower():
                piece.text = piece.text[0].upper() + piece.text[1:]
            elif not wants_capital and piece.source == first.at and piece is not pieces[0]:
                is_proper = first.tag.startswith("NNP") or first.entity or first.form == "i"
                piece.text = piece.form if first.text.istitle() and not is_proper else piece.text
            wants_capital = False
        elif piece.source is not None and piece.source in marks.pairs and piece.form in "\"'":
            opening = sentence.nodes[piece.source + 1]
            wants_capital |= opening.text.istitle() and opening.tag[:2] not in ("NN", "JJ")


def _space(sentence: Sentence, marks: Punctuation, left: Piece, right: Piece) -> str:
    if right.source is not None and right.follows(left):
        return sentence.space_before(right.source)
    if right.is_attached or (left.source is None and left.form == "-"):
        return ""
    if right.source and not sentence.space_before(right.source):
        opens = right.source in marks.openers or sentence.nodes[right.source].tag == "$"
        opens |= right.source in marks.verbatim
        if right.form in ("'s", "n't") or not (opens or is_word(right.form)):
            return ""
    is_opening = left.source in marks.openers or left.form in DASHES
    if left.source is not None and is_opening and not sentence.space_before(left.source + 1):
        return ""
    return " "
