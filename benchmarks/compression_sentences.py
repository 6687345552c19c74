"""Chooses the sentences that compression is tested on, apart from all that it learned from."""

import re
from collections import defaultdict
from pathlib import Path
from random import Random

from streamer.compression.length import count_words
from streamer.text.files import read_lines
from streamer.text.sentences import split_sentences
from training.compression_data import CompressionSets
from training.deletion.labels import PROOFREADINGS, SHORTENINGS, hash_of, read_marks
from training.judge.edit_labels import EDITS
from training.judge.sources import MODEL_WRITTEN, source_sentences

WRITTEN_FOR_THE_TEST = Path(__file__).with_name("labels") / "compression-sentences.tsv"
REAL_GENRES = ("news", "encyclopaedia", "speeches", "email", "medical", "contract")
PER_GENRE = 50

PLAIN = re.compile(r"[A-Z][\w ,;:'’\"“”()$£€%&.–—-]*[\w)%]\.")
DEBRIS = re.compile(r"_|--|  | [-,;:.] |\.\.|www\.|\b[A-Z]{2,} [A-Z]{2,} [A-Z]{2,}|\( ?[,;)]")


def judge_hashes():
    return {line.split("\t")[0] for path in EDITS.glob("*.tsv.xz") for line in read_lines(path)}


def deletion_hashes():
    return {key for path in (SHORTENINGS, PROOFREADINGS) for key, _ in read_marks(path)}


def read_genres(path):
    return [line.rstrip("\n").split("\t") for line in read_lines(path)]


def is_plain(sentence):
    return (
        10 <= count_words(sentence) <= 40
        and PLAIN.fullmatch(sentence)
        and not DEBRIS.search(sentence)
        and sentence.count("(") == sentence.count(")")
        and sentence.count("“") == sentence.count("”")
        and sentence.count('"') % 2 == 0
        and len(split_sentences(sentence)) == 1
    )


def choose_sentences(data):
    """Returns 50 sentences of each of six model-written and six real genres, after their genre."""
    sets = CompressionSets(data.joinpath)
    used = {text for path in MODEL_WRITTEN.glob("*.tsv") for _, text in read_genres(path)}
    for read in (sets.wiki, sets.google):
        used |= {pair.source for report in (False, True) for pair in read(report=report)}
    learned, held_out = deletion_hashes() | set(map(hash_of, used)), defaultdict(set)
    for genre, sentence in source_sentences(data.joinpath):
        # The judge's labels leave out the tenth of all sentences whose hash divides by 10.
        if int(key := hash_of(sentence), 16) % 10 == 0 and key not in learned:
            held_out[genre].add(sentence)
    chosen = read_genres(WRITTEN_FOR_THE_TEST)
    for genre in REAL_GENRES:
        plain = sorted(filter(is_plain, held_out[genre]))
        chosen += [[genre, sentence] for sentence in Random(1).sample(plain, PER_GENRE)]
    return chosen


def held_out_sentences(data, work):
    """Chooses the sentences once for a work folder, and checks them each time."""
    path = work / "sentences.tsv"
    if not path.exists():
        work.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(f"{genre}\t{text}\n" for genre, text in choose_sentences(data)))
    sentences, labelled = read_genres(path), judge_hashes()
    seen = [text for _, text in sentences if hash_of(text) in labelled]
    assert not seen, f"The judge has labels for these test sentences: {seen}"
    return sentences
