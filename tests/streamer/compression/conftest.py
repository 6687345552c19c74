from itertools import product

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
def each_output(compress):
    """Yields all that the decoder offers for a sentence, at any length and in either style."""

    def outputs(text, styles=("headline", "concise"), **fields):
        for ratio, style in product((0.5, 0.7, 0.1, 0.99), styles):
            result = compress(text, ratio=ratio, nbest=100, style=style, **fields)
            yield from (each.text for each in (result, *result.alternatives))

    return outputs


@pytest.fixture(scope="session")
def every_output(each_output):
    return lambda text, **options: set(each_output(text, **options))
