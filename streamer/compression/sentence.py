"""A parsed sentence as plain records, which outlive spaCy's memory zone."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from spacy.tokens import Doc

from streamer.compression.length import CHUNK_OR_DASHED_PART
from streamer.text.constituents import Labels, Tree, constituents, span_labels
from streamer.text.tokens import Phrase, is_word, locate_tokens

FINITE = frozenset({"VBD", "VBZ", "VBP", "MD"})
SUBJECTS = frozenset({"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"})
SIGNS = frozenset("$£€¥%&")


@dataclass(eq=False, slots=True)
class Node:
    """A token in the dependency tree."""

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
    head: "Node" = field(init=False, repr=False)
    children: list["Node"] = field(default_factory=list, repr=False)
    extent: range = range(0)
    """The subtree, from its first word to its last."""

    @property
    def is_root(self) -> bool:
        return self.head is self

    @property
    def is_spoken(self) -> bool:
        """A word, or a sign that is read as one."""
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
    def first_after(self) -> "Node | None":
        """The first dependent to the right, less a particle."""
        later = (each for each in self.children if each.at > self.at and each.extent)
        return next((each for each in later if each.relation != "prt"), None)

    def dependents(self, *relations: str) -> list["Node"]:
        return [child for child in self.children if child.relation in relations]

    def ancestors(self) -> Iterator["Node"]:
        node = self
        while not node.is_root:
            node = node.head
            yield node


class Sentence:
    def __init__(self, text: str, doc: Doc) -> None:
        self.text = text
        self.nodes = [
            Node(
                token.i,
                place.start,
                place.end,
                token.text,
                place.form,
                token.lemma_.lower() or place.form,
                token.tag_,
                token.dep_,
                token.ent_type_,
                token.ent_iob_ == "B",
                is_word(place.form),
            )
            for token, place in zip(doc, locate_tokens(text), strict=True)
        ]
        self.forms: Phrase = tuple(node.form for node in self.nodes)
        self._tree = Tree.of(doc)
        self.top_down: list[Node] = []
        for node, head in zip(self.nodes, self._tree.heads, strict=True):
            node.head = self.nodes[head]
            (self.top_down if node.is_root else node.head.children).append(node)
        for node in self.top_down:
            self.top_down.extend(node.children)
        for node in reversed(self.top_down):
            parts = [child.extent for child in node.children if child.extent]
            if node.is_spoken:
                parts.append(range(node.at, node.at + 1))
            if parts:
                node.extent = range(min(p.start for p in parts), max(p.stop for p in parts))

    def __len__(self) -> int:
        return len(self.nodes)

    def __getitem__(self, span: range) -> list[Node]:
        return self.nodes[span.start : span.stop]

    def form(self, at: int) -> str:
        """Empty beyond either end."""
        return self.forms[at] if 0 <= at < len(self.nodes) else ""

    def find(self, phrases: Iterable[Phrase]) -> Iterator[range]:
        for phrase in phrases:
            if phrase and phrase[0] in self.forms:
                spans = (range(at, at + len(phrase)) for at in range(len(self)))
                yield from (span for span in spans if self.forms[span.start : span.stop] == phrase)

    def words_around(self, span: range) -> tuple[int, int]:
        """The nearest on each side, or -1 and the length for the sentence's edges."""
        before = (at for at in reversed(range(span.start)) if self.nodes[at].is_spoken)
        after = (at for at in range(span.stop, len(self)) if self.nodes[at].is_spoken)
        return next(before, -1), next(after, len(self))

    def space_before(self, at: int) -> str:
        if not 0 < at < len(self.nodes):
            return ""
        return self.text[self.nodes[at - 1].end : self.nodes[at].start]

    @cached_property
    def words(self) -> list[Node]:
        return [node for node in self.nodes if node.is_spoken]

    @cached_property
    def written_words(self) -> list[range]:
        """The tokens of each word that `count_words` counts: "do" and "n't" make one."""
        chunks = [0] * len(self.text)
        for number, chunk in enumerate(CHUNK_OR_DASHED_PART.finditer(self.text)):
            chunks[chunk.start() : chunk.end()] = [number] * len(chunk[0])
        words = (node for node in self.nodes if node.is_word)
        groups = (list(group) for _, group in groupby(words, lambda node: chunks[node.start]))
        return [range(group[0].at, group[-1].at + 1) for group in groups]

    @cached_property
    def constituents(self) -> Labels:
        return constituents(self._tree)

    @cached_property
    def labels(self) -> Labels:
        return span_labels(self._tree)
