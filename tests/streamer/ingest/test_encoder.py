import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamer.errors import InputError, LimitError
from streamer.ingest import chunks
from streamer.ingest.encoder import Encoder
from streamer.text.sentences import split_sentences
from streamer.text.tokens import tokenize

PIECES = [
    *" \n\r\t\u00a0\u2028\u200b\x0c",
    "a",
    "B",
    "Mr.",
    ".",
    '?"',
    "...",
    "(",
    "don’t",
    "1",
    "é",
    "the",
    "It",
    "rained.",
    "U.S.",
    "[2]",
    "²",
    "🎉",
]


def spelled(rows):
    return rows.lexicon.words(rows.tokens)


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), max_size=4))
def test_the_fast_path_equals_the_tokeniser_and_the_splitter(texts):
    encoder, expected, ends = Encoder(limit=1_000), [""], [0]
    for text in texts:
        encoder.add(text)
        for sentence in split_sentences(text):
            expected += [*tokenize(sentence), ""]
        ends.append(len(expected) - 1)
    rows = encoder.take()
    assert (spelled(rows), rows.starts.tolist()) == (expected, ends)


def test_ever_new_words_end_the_batch_and_empty_the_table(monkeypatch):
    monkeypatch.setattr(chunks, "_MAX_TABLE_BYTES", 1 << 20)
    monkeypatch.setattr("streamer.ingest.encoder._BUFFER_BYTES", 1 << 16)
    encoder, batches = Encoder(limit=10**7), []
    words = ["".join(chr(97 + int(digit)) for digit in str(number)) for number in range(60_000)]
    for word in words:
        encoder.add(word)
        if encoder.full:
            batches.append(encoder.take())
    batches.append(encoder.take())
    assert max(len(batch.lexicon) for batch in batches) < 20_000
    assert [word for batch in batches for word in spelled(batch) if word] == words


def test_a_text_that_is_too_long_or_not_unicode_is_refused():
    with pytest.raises(LimitError, match="1 MiB"):
        Encoder(limit=10).add("é" * 600_000)
    with pytest.raises(InputError, match="surrogate"):
        Encoder(limit=10).add("\ud800")


def test_tokens_keep_their_capitals_and_lines_count_their_tokens():
    table = chunks.ChunkTable()
    tokens, line_ends = table.encode("The IMF’s (imf) left. Go!\n\nNo\rway\n".encode())
    assert " ".join(table.spellings[each] or "|" for each in tokens) == (
        "The IMF 's ( imf ) left . | Go ! | No | way |"
    )
    assert line_ends.tolist() == [12, 12, 16]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=9).map("".join), max_size=4))
def test_texts_that_are_added_together_give_the_same_rows(texts):
    together, apart = Encoder(limit=1_000), Encoder(limit=1_000)
    together.add_all(texts)
    for text in texts:
        apart.add(text)
    rows, expected = together.take(), apart.take()
    assert (spelled(rows), rows.starts.tolist()) == (spelled(expected), expected.starts.tolist())
