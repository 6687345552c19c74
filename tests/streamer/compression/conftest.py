from copy import copy
from functools import cache

import pytest

from streamer.compression.compressor import Compressor
from streamer.compression.request import CompressRequest
from streamer.rules.grammar.grammar import Grammar
from streamer.similarity.evidence import Evidence


@pytest.fixture(scope="session")
def compressor(toolkit):
    return Compressor(toolkit)


@pytest.fixture(scope="session")
def compress(compressor):
    return lambda text, **fields: compressor.compress(
        CompressRequest(text=text, **fields), Evidence()
    )


@pytest.fixture
def with_rules(toolkit, tmp_path):
    """A `compress` with only these rules."""

    def build(*lines):
        path = tmp_path / "rules.txt"
        path.write_text("\n".join(lines))
        compressor = Compressor(toolkit)
        compressor.grammar = Grammar.open([path], default=False)
        return lambda text, evidence=None, **fields: compressor.compress(
            CompressRequest(text=text, **fields), evidence or Evidence()
        )

    return build


@pytest.fixture(scope="session")
def for_one_text(compressor):
    """Makes a `compress` for many requests about one text, which judges its edits only once."""

    def build(text, **fixed):
        own, problems = copy(compressor), {}

        def propose(sentences, style, *others):
            if style not in problems:
                problems[style] = compressor.propose(sentences, style, *others)
            return problems[style]

        own.propose = propose
        return lambda **fields: own.compress(
            CompressRequest(text=text, **fixed, **fields), Evidence()
        )

    return build


@pytest.fixture(scope="session")
def each_output(for_one_text):
    """Yields all that `compress` offers for a sentence in one style, at any length."""

    def outputs(text, style, keep=()):
        compress = for_one_text(text, style=style, keep=keep, nbest=100)
        lengths = [{"ratio": ratio} for ratio in (0.5, 0.7, 0.1, 0.99)]
        for length in lengths + [{}] * (style == "concise"):
            result = compress(**length)
            yield from (each.text for each in (result, *result.alternatives))

    return outputs


@pytest.fixture(scope="session")
def every_output(each_output):
    in_style = cache(lambda *arguments: frozenset(each_output(*arguments)))
    return lambda text, styles=("concise", "headline"), keep=(): {
        output for style in styles for output in in_style(text, style, tuple(keep))
    }
