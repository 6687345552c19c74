"""Runs spaCy's tagger, parser and entity recogniser on Streamer's own tokens and sentences."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager

import spacy
from spacy.language import Language
from spacy.pipeline import Lemmatizer, TrainablePipe
from spacy.tokens import Doc

from streamer.errors import InputError, LimitError
from streamer.text.common_words import common_words
from streamer.text.limits import MAX_PARSED_TOKENS
from streamer.text.maxout import speed_up_maxouts
from streamer.text.pipeline import default_pipeline
from streamer.text.tokens import Phrase, locate_tokens

# spaCy's own tokeniser would set these norms, and its models were trained with them.
_NORMS = {"n't": "not", "ca": "can", "wo": "will", "'ll": "will", "'re": "are", "'ve": "have"}
_BATCH_SENTENCES = 64


class Parser:
    def __init__(self, pipeline: str | None = None) -> None:
        try:
            self._nlp = spacy.load(pipeline or default_pipeline())
        except OSError as error:
            raise InputError(f"No spaCy pipeline is named or stored at {pipeline!r}.") from error
        if not {"tagger", "parser"} <= set(self._nlp.pipe_names):
            raise InputError(f"The spaCy pipeline {pipeline!r} needs a tagger and a parser.")
        _speed_up(self._nlp)

    @property
    def name(self) -> str:
        return "{lang}_{name}-{version}".format(**self._nlp.meta)

    def scope(self) -> AbstractContextManager[object]:
        """Opens a context that frees, on exit, the memory of the words parsed inside it.

        No `Doc` may outlive the context, and contexts do not nest.
        """
        return self._nlp.memory_zone()

    def parse(
        self, sentences: Iterable[str], *, entities: bool = True, lemmas: bool = True
    ) -> Iterator[Doc]:
        """Parses each sentence into a tree whose token i is `tokenize(sentence)[i]`, as written."""
        wanted = {"ner": entities, "lemmatizer": lemmas}
        return self._nlp.pipe(
            map(self._unparsed, sentences),
            batch_size=_BATCH_SENTENCES,
            disable=[name for name, on in wanted.items() if not on],
        )

    def _unparsed(self, sentence: str) -> Doc:
        tokens = locate_tokens(sentence)
        if len(tokens) > MAX_PARSED_TOKENS:
            raise LimitError(
                f"A sentence has {len(tokens):,} tokens; the parser takes {MAX_PARSED_TOKENS:,}."
            )
        words = [sentence[token.start : token.end] or token.form for token in tokens]
        doc = Doc(
            self._nlp.vocab,
            words=_in_usual_case(words) if sentence.isupper() else words,
            spaces=[sentence[token.end : token.end + 1].isspace() for token in tokens],
            sent_starts=[index == 0 for index in range(len(tokens))],
            user_data={"forms": tuple(token.form for token in tokens)},
        )
        for index, token in enumerate(tokens):
            if token.form in _NORMS:
                doc[index].norm_ = _NORMS[token.form]
        return doc


def _speed_up(nlp: Language) -> None:
    for _, component in nlp.pipeline:
        if isinstance(component, TrainablePipe):
            speed_up_maxouts(component.model)
        elif isinstance(component, Lemmatizer):
            # It searches a list of all known lemmas for each new word.
            known = component.lookups.get_table("lemma_index", {})
            known.update({word_class: set(lemmas) for word_class, lemmas in known.items()})


def _in_usual_case(words: list[str]) -> list[str]:
    """Leaves capitals only on what may be names. spaCy finds few verbs among words in capitals."""
    usual = [
        each.lower() if each.lower() in common_words() or not each.isalpha() else each.title()
        for each in words
    ]
    return [usual[0].capitalize(), *usual[1:]]


def forms(doc: Doc) -> Phrase:
    """Returns the normalised tokens of a parsed sentence."""
    tokens: Phrase = doc.user_data["forms"]
    return tokens
