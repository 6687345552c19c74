"""Proposes to cut each modifier with all that depends on it."""

from collections.abc import Iterator

from streamer.compression.options import EditOption, cut
from streamer.compression.punctuation import Punctuation
from streamer.text.parsed import Sentence, TreeNode

_NAMES = {
    "acl": "clause on a noun",
    "advcl": "adverbial clause",
    "advmod": "adverb",
    "agent": "agent",
    "amod": "adjective",
    "appos": "apposition",
    "compound": "noun modifier",
    "intj": "interjection",
    "nmod": "noun modifier",
    "npadvmod": "adverbial phrase",
    "parataxis": "aside",
    "prep": "prepositional phrase",
    "prt": "particle",
    "relcl": "relative clause",
}
_BEFORE_NOUNS = {"amod", "compound", "nmod"}


def modifiers(sentence: Sentence, marks: Punctuation) -> Iterator[EditOption]:
    for node in sentence.nodes:
        if node.relation not in _NAMES or not node.extent:
            continue
        span = marks.enclose(node.extent)
        if _is_subtree(sentence, node, span):
            span = marks.with_separators(span)
            if node.relation in _BEFORE_NOUNS and _follows_a_sister(sentence, node, span):
                span = range(span.start - 1, span.stop)
            yield cut(span, _NAMES[node.relation])


def _is_subtree(sentence: Sentence, node: TreeNode, span: range) -> bool:
    words = (each for each in sentence[span] if each.is_word and each is not node)
    return node.head.at not in span and all(each.head.at in span for each in words)


def _follows_a_sister(sentence: Sentence, node: TreeNode, span: range) -> bool:
    """Whether another modifier and a comma come first, as before "red" in "a big, red car"."""
    return sentence.form(span.start - 1) == "," and node.head.extent.start < span.start - 1
