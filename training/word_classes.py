"""Lists the parts of speech that spaCy usually gives each word."""

import gzip
from argparse import ArgumentParser
from collections import Counter, defaultdict
from itertools import islice

import spacy
from spacy.tokens import Token

from streamer.text.files import read_lines
from streamer.text.pipeline import default_pipeline
from streamer.text.word_classes import WordClass
from training.command import read_command

# The step between the lines that are read of each corpus. They come to 1.5 million words.
STEPS = {"wikipedia-2015-part1": 25, "bbc-news-2004-2005": 2, "sotu-1946-2026": 2}
USUAL_SHARE = 0.15
_BY_TAG = {"RP": WordClass.PARTICLE, "VBG": WordClass.PARTICIPLE, "VBN": WordClass.PARTICIPLE}
_BY_PART = {
    **dict.fromkeys(["NOUN", "PROPN", "NUM", "X", "INTJ", "SYM"], WordClass.NOUN),
    "ADJ": WordClass.ADJECTIVE,
    "VERB": WordClass.VERB,
    "ADV": WordClass.ADVERB,
}


def class_of(token: Token) -> WordClass:
    if token.pos_ == "AUX":
        return WordClass.FUNCTION
    return _BY_TAG.get(token.tag_) or _BY_PART.get(token.pos_, WordClass.FUNCTION)


def main() -> None:
    job = read_command("word_classes", ArgumentParser(description=__doc__))
    tagger = spacy.load(default_pipeline(), exclude=["parser", "ner", "lemmatizer"])
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for name, step in STEPS.items():
        lines = islice(read_lines(job.input(f"corpus/{name}.txt.xz")), 0, None, step)
        for token in (token for doc in tagger.pipe(lines, batch_size=64) for token in doc):
            if token.text.isascii() and token.text.replace("'", "").rstrip(".").isalpha():
                tallies[token.lower_][class_of(token)] += 1
    rows = []
    for word, tally in sorted(tallies.items()):
        usual = "".join(c for c, n in tally.most_common() if n >= USUAL_SHARE * tally.total())
        # Function words are common, so a rare one is the tagger's slip.
        is_slip = usual[0] == WordClass.FUNCTION and tally.total() < 3
        if not is_slip and (usual != WordClass.NOUN or word.endswith("ed")):
            rows.append(f"{word}\t{usual}\n")
    job.output("word-classes.tsv.gz").write_bytes(gzip.compress("".join(rows).encode(), mtime=0))


if __name__ == "__main__":
    main()
