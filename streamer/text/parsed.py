"""Holds a parsed sentence as plain records, which stay valid after spaCy frees its own memory."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from spacy.tokens import Doc

from streamer.text.constituents import Labels, Tree, constituents, with_slashes
from streamer.text.parser import forms
from streamer.text.tokens import WRITTEN_WORD, Phrase, is_word, locate_tokens

FINITE = frozenset({"VBD", "VBZ", "VBP", "MD"})
"""These are the tags of verbs that have a tense, and of modals."""
SUBJECTS = frozenset({"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"})
"""These relations join a subject to its verb."""
SIGNS = frozenset("$£€¥%&")
"""These signs are read aloud as words."""


class Span(NamedTuple):
    """Covers the tokens from index `start` up to, but not including, index `end`."""

    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def touches(self, other: "Span") -> bool:
        return self.start <= other.end and other.start <= self.end

    @property
    def indices(self) -> range:
        return range(self.start, self.end)


@dataclass(eq=False, slots=True)
class TreeNode:
    """Holds a token with its place in the dependency tree.

    `at` is its index among the tokens, and `start` and `end` are its offsets in the text.
    """

    at: int
    start: int
    end: int
    text: str
    form: str
    lemma: str
    tag: str
    relation: str
    entity: str
    begins_entity: bool
    is_word: bool
    head: "TreeNode" = field(init=False, repr=False)
    children: list["TreeNode"] = field(default_factory=list, repr=False)
    extent: range = range(0)
    """These are the indices of the subtree, from its first word to its last."""

    @property
    def is_root(self) -> bool:
        return self.head is self

    @property
    def is_spoken(self) -> bool:
        """Whether the token is a word, or a sign such as "$" that is read aloud as one."""
        return self.is_word or self.form in SIGNS

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith(("VB", "MD"))

    @property
    def is_noun(self) -> bool:
        return self.tag.startswith("NN")

    @property
    def is_finite(self) -> bool:
        return any(each.tag in FINITE for each in (self, *self.dependents("aux", "auxpass")))

    @property
    def is_past(self) -> bool:
        return any(each.tag == "VBD" for each in (self, *self.dependents("aux", "auxpass")))

    @property
    def first_after(self) -> "TreeNode | None":
        """Returns the nearest dependent on the right, passing over a particle such as "up"."""
        later = (each for each in self.children if each.at > self.at and each.extent)
        return next((each for each in later if each.relation != "prt"), None)

    def dependents(self, *relations: str) -> list["TreeNode"]:
        return [child for child in self.children if child.relation in relations]

    def ancestors(self) -> Iterator["TreeNode"]:
        node = self
        while not node.is_root:
            node = node.head
            yield node


class Sentence:
    """Holds a sentence's text with its parse, as columns that have one entry for each token.

    `nodes` gives the same tokens as a linked tree. It is built on first use, because repair holds
    thousands of sentences at once and needs only the columns.
    """

    def __init__(self, text: str, doc: Doc) -> None:
        tokens = locate_tokens(text)
        self.text = text
        self.starts = tuple(token.start for token in tokens)
        self.ends = tuple(token.end for token in tokens)
        self.forms = forms(doc)
        self.lemmas = tuple(token.lemma_.lower() or self.forms[token.i] for token in doc)
        self.tags = tuple(token.tag_ for token in doc)
        self.relations = tuple(token.dep_ for token in doc)
        self.heads = tuple(token.head.i for token in doc)
        self.entities = {Span(each.start, each.end): each.label_ for each in doc.ents}
        self.noun_chunks = {Span(each.start, each.end): each.root.i for each in doc.noun_chunks}
        """These are the base noun phrases that spaCy finds, each with the index of its head."""

    def __len__(self) -> int:
        return len(self.forms)

    def __getitem__(self, span: range) -> list[TreeNode]:
        return self.nodes[span.start : span.stop]

    @cached_property
    def nodes(self) -> list[TreeNode]:
        labels = {at: label for span, label in self.entities.items() for at in span.indices}
        entity_starts = {span.start for span in self.entities}
        nodes = [
            TreeNode(
                at=at,
                start=self.starts[at],
                end=self.ends[at],
                text=self.text[self.starts[at] : self.ends[at]] or form,
                form=form,
                lemma=self.lemmas[at],
                tag=self.tags[at],
                relation=self.relations[at],
                entity=labels.get(at, ""),
                begins_entity=at in entity_starts,
                is_word=is_word(form),
            )
            for at, form in enumerate(self.forms)
        ]
        _link(nodes, self.heads)
        return nodes

    @cached_property
    def top_down(self) -> list[TreeNode]:
        """Lists the nodes in breadth-first order, so the root comes first."""
        return _top_down(self.nodes)

    @cached_property
    def words(self) -> list[TreeNode]:
        """Lists the nodes that are read aloud, which leaves out punctuation."""
        return [node for node in self.nodes if node.is_spoken]

    @cached_property
    def written_words(self) -> list[range]:
        """Groups the token indices into words as a reader counts them: "do" and "n't" make one."""
        numbers = [0] * len(self.text)
        for number, word in enumerate(WRITTEN_WORD.finditer(self.text)):
            numbers[word.start() : word.end()] = [number] * len(word[0])
        words = (node for node in self.nodes if node.is_word)
        groups = (list(group) for _, group in groupby(words, lambda node: numbers[node.start]))
        return [range(group[0].at, group[-1].at + 1) for group in groups]

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """Lists the indices at which each normalised token occurs."""
        places: dict[str, list[int]] = {}
        for at, form in enumerate(self.forms):
            places.setdefault(form, []).append(at)
        return places

    @cached_property
    def constituents(self) -> Labels:
        return constituents(Tree(self.tags, self.relations, self.heads))

    @cached_property
    def labels(self) -> Labels:
        """Labels the constituents, and gives slashed labels to the spans that lack one part."""
        return with_slashes(self.constituents, len(self))

    def form(self, at: int) -> str:
        """Returns the normalised token at an index, or an empty string outside the sentence."""
        return self.forms[at] if 0 <= at < len(self.forms) else ""

    def tag(self, at: int) -> str:
        """Returns the part-of-speech tag at an index, or an empty string outside the sentence."""
        return self.tags[at] if 0 <= at < len(self.tags) else ""

    def forms_in(self, span: Span) -> Phrase:
        return self.forms[span.start : span.end]

    def written(self, span: Span) -> str:
        """Returns the text of a span, with its original spelling and spacing."""
        return self.text[self.starts[span.start] : self.ends[span.end - 1]]

    def neighbors(self, span: Span) -> tuple[str, str]:
        return self.form(span.start - 1), self.form(span.end)

    def find(self, phrases: Iterable[Phrase]) -> Iterator[range]:
        for phrase in filter(None, phrases):
            for at in self.places.get(phrase[0], ()):
                if self.forms[at : at + len(phrase)] == phrase:
                    yield range(at, at + len(phrase))

    def words_around(self, span: range) -> tuple[int, int]:
        """Returns the index of the nearest word on each side of a span.

        Where there is none, -1 stands for the sentence's start and its length for its end.
        """
        before = (at for at in reversed(range(span.start)) if self.nodes[at].is_spoken)
        after = (at for at in range(span.stop, len(self)) if self.nodes[at].is_spoken)
        return next(before, -1), next(after, len(self))

    def space_before(self, at: int) -> str:
        return self.text[self.ends[at - 1] : self.starts[at]] if 0 < at < len(self.forms) else ""

    def is_capitalized(self, at: int) -> bool:
        return self.text[self.starts[at] : self.ends[at]][:1].isupper()

    def opens_with(self, span: Span) -> bool:
        """Whether no word comes before the span."""
        return not any(map(is_word, self.forms[: span.start]))


def _link(nodes: list[TreeNode], heads: Iterable[int]) -> None:
    """Gives each node its head, its children and the extent of its subtree."""
    for node, head in zip(nodes, heads, strict=True):
        node.head = nodes[head]
        if not node.is_root:
            node.head.children.append(node)
    for node in reversed(_top_down(nodes)):
        parts = [child.extent for child in node.children if child.extent]
        if node.is_spoken:
            parts.append(range(node.at, node.at + 1))
        if parts:
            node.extent = range(min(p.start for p in parts), max(p.stop for p in parts))


def _top_down(nodes: list[TreeNode]) -> list[TreeNode]:
    order = [node for node in nodes if node.is_root]
    for node in order:
        order.extend(node.children)
    return order
