import numpy as np
import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab

from storage.errors import StoreError
from storage.segment import Segment
from streamer import IngestSettings, Model, Store
from streamer.corpus import lookups
from streamer.ingest.parsing import annotated_rows, is_parsed
from streamer.signatures.syntax import NODE, features, label_code
from streamer.text.constituents import category
from streamer.text.parser import forms
from streamer.text.tokens import tokenize
from tests import reference
from tests.corpus import sentences
from tests.reference import fold, word_hash


def plain_features(doc, words, start, end):
    """Each feature by name, with its key."""
    found = []

    def word(at):
        return (words[at], word_hash(words[at])) if 0 <= at < len(doc) else ("", 0)

    def label(text):
        return text, label_code(text)

    def tag(at):
        return label(doc[at].tag_) if 0 <= at < len(doc) else ("", 0)

    def add(family, *parts):
        name = "-".join([family.removesuffix("-pair"), *(text for text, _ in parts)])
        found.append((name, fold(word_hash(family), *(value for _, value in parts))))

    for side, nearest, step in (("L", start - 1, -1), ("R", end, 1)):
        for distance, at in enumerate(range(nearest, nearest + 3 * step, step), 1):
            if -1 <= at <= len(doc):
                place = f"{side}{distance}", fold(word_hash(side), distance)
                for family, part in (("lex", word), ("pos", tag)):
                    add(family, place, part(at))
                    if distance > 1:
                        add(f"{family}-pair", place, part(at), part(at - step))
    inside = range(start, end)
    for token in doc:
        if (token.i in inside) != (token.head.i in inside):
            family, other = ("dep", token.head.i) if token.i in inside else ("child", token.i)
            side = "L" if other < start else "R"
            for part in (word, tag):
                add(family, label(token.dep_), (side, word_hash(side)), part(other))
    above = [doc[start], *doc[start].ancestors]
    top = next(each for each in above if each.left_edge.i <= start and each.right_edge.i >= end - 1)
    add("syn-gov", label(category(top)))
    before, after = range(top.left_edge.i, start), range(end, top.right_edge.i + 1)
    if not before and not after:
        add("head", word(top.i))
        add("head", tag(top.i))
    elif not (before and after):
        rest, side = before or after, "R" if before else "L"
        roots = [doc[at] for at in rest if doc[at].head.i == at or doc[at].head.i not in rest]
        if len(roots) == 1:
            missing = top.tag_ if roots[0] == top else category(roots[0])
            add("syn-miss", (side, word_hash(side)), label(missing))
    return found


def kernel_features(segment, start, end):
    nodes = segment.annotations.view(NODE).ravel()
    return sorted(features(segment.tokens, segment.lexicon.hashes, nodes, start + 1, end + 1))


def test_figure_six():
    words = ("holding", "on", "to", "the", "long-term", "investment")
    doc = Doc(
        Vocab(),
        words=list(words),
        tags=["VBG", "IN", "TO", "DT", "JJ", "NN"],
        heads=[0, 0, 0, 5, 5, 2],
        deps=["ROOT", "prt", "prep", "det", "amod", "pobj"],
    )
    named = plain_features(doc, words, 3, 5)
    # Our names also give the distance, and list a pair's far word first.
    assert {name for name, _ in named} >= {
        *("lex-L1-to", "lex-L2-on-to", "pos-L1-TO", "pos-L2-IN-TO"),
        *("lex-R1-investment", "pos-R1-NN"),
        *("dep-det-R-investment", "dep-det-R-NN", "dep-amod-R-investment", "dep-amod-R-NN"),
        *("syn-gov-NP", "syn-miss-L-NN"),
    }
    assert kernel_features(Segment.build(annotated_rows([(words, doc)])), 3, 5) == sorted(
        key for _, key in named
    )


def test_the_kernel_equals_the_definition_on_real_parses(parser):
    for doc in parser.parse(sentences(25), entities=False):
        segment = Segment.build(annotated_rows([(forms(doc), doc)]))
        for start in range(len(doc)):
            for end in range(start + 1, min(start + 4, len(doc)) + 1):
                keys = [key for _, key in plain_features(doc, forms(doc), start, end)]
                assert kernel_features(segment, start, end) == sorted(keys)


def test_a_parsed_share_sums_to_the_reference_through_restarts(tmp_path, parser):
    texts = [*sentences(240), "a very long list , " * 250]
    for part, options in [
        (texts[120:], IngestSettings(syntax_share=0.5, threshold=2, batch_tokens=300, parsers=2)),
        (texts[:120], IngestSettings(threshold=5)),  # the store remembers its share
    ]:
        with Store(tmp_path, ingest=options) as store:
            store.add(part)
    chosen = [text for text in texts if is_parsed(tokenize(text), 0.5)]
    assert 90 < len(chosen) < 150
    phrases = [("the",), ("of", "the"), ("america",)]
    expected = np.zeros((len(phrases), 256), np.int64)
    for doc in parser.parse(chosen, entities=False):
        for row, phrase in enumerate(phrases):
            for start in range(len(doc)):
                if forms(doc)[start : start + len(phrase)] == phrase:
                    for _, key in plain_features(doc, forms(doc), start, start + len(phrase)):
                        expected[row] += reference.row(key)
    with Store(tmp_path) as store:
        assert (
            lookups.accumulators(store.evidence().corpus, Model.SYNTAX, phrases).sums == expected
        ).all()
        assert store.info().parsed_tokens == sum(len(tokenize(text)) for text in chosen)
        assert store.phrase("very long list").count == 250
        close, far = (store.similarity("the", word).scores.syntax for word in ("our", "is"))
        assert close > far + 0.2
        assert store.rule("the X -> our X", model="syntax").score == close
        assert store.neighbors("the", model="syntax").neighbors
    with pytest.raises(StoreError, match=r"syntax-share 0\.5, not 1"):
        Store(tmp_path, ingest=IngestSettings(syntax=True)).add(["More."])
