"""Shortens a text: proposes edits for each sentence, decodes, proofreads and renders."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from heapq import nlargest

from streamer.compression.contractions import contractions
from streamer.compression.decoder import Candidate, Decoder, Problem, rescore
from streamer.compression.deletion.cuts import find_cuts
from streamer.compression.deletion.model import DeletionModel, shipped_deletion_model
from streamer.compression.edits import list_edits, place_in_source
from streamer.compression.length import Measure, at_ratio, count_words, share
from streamer.compression.options import EditOption
from streamer.compression.paraphrases import is_plausible, place_rules
from streamer.compression.proofreading import Proofreader
from streamer.compression.protection import Protection
from streamer.compression.punctuation import Punctuation
from streamer.compression.request import (
    Compression,
    CompressionEdit,
    CompressRequest,
    CompressResult,
)
from streamer.compression.safety.guard import MeaningGuard
from streamer.compression.scoring import add_fluency, add_similarity, cut_features
from streamer.compression.style import Style
from streamer.compression.weights import SHIPPED_WEIGHTS, read_weights
from streamer.errors import InputError, LimitError
from streamer.models.toolkit import Toolkit
from streamer.rules.grammar.grammar import Grammar
from streamer.rules.rule import Rule
from streamer.settings import STREAM_MODELS
from streamer.similarity.evidence import Evidence
from streamer.text.english import is_english
from streamer.text.limits import (
    MAX_COMPRESSED_CHARS,
    MAX_COMPRESSED_SENTENCES,
    MAX_COMPRESSED_TOKENS,
)
from streamer.text.parsed import Sentence
from streamer.text.prose import Prose, ProseSentence
from streamer.text.protected import ProtectedSpan
from streamer.text.tokens import Phrase, tokenize

DEFAULT_RATIOS = {Style.CONCISE: 0.8, Style.HEADLINE: 0.5}

# Rescoring may change the order, so the chart gives this many more outputs than were asked for.
_SPARE_CANDIDATES = 5
# A pivoted rule is dropped if it changes its sentence's log probability by this or worse.
_LEAST_FLUENCY = -6.0


class Compressor:
    def __init__(self, toolkit: Toolkit) -> None:
        settings, self.parser = toolkit.settings, toolkit.parser
        self.grammar = Grammar.open(settings.grammar)
        self.language_model = toolkit.language_model
        self.weights = read_weights(SHIPPED_WEIGHTS)
        if settings.weights:
            self.weights |= read_weights(settings.weights)
        self.deletion_model: DeletionModel = shipped_deletion_model()

    def compress(self, request: CompressRequest, evidence: Evidence) -> CompressResult:
        prose, style = Prose(request.text), Style(request.style)
        text, found = prose.text, _locate(prose)
        places, protected = [each.place for each in found], [each.protected for each in found]
        sentences = self.parse(text[place] for place in places)
        keep = [tokenize(phrase) for phrase in request.keep]
        measure, limit = _length_limit(request, text)
        shares = [limit / measure(text)] * len(sentences)
        problems = self.prepare(sentences, shares, style, evidence, keep, protected)

        between_sentences = measure(text) - sum(measure(each.text) for each in sentences)
        count = min(request.nbest, 2 * request.nbest // max(len(places), 1) + 1)
        lists = self.search(problems, style, evidence, limit - between_sentences, measure, count)
        best, *others = (
            _assemble(prose, zip(places, sentences, choice, strict=True), measure, limit)
            for choice in _choices(lists, request.nbest)
        )
        return CompressResult(**dict(best), alternatives=others)

    def search(
        self,
        problems: Sequence[Problem],
        style: Style,
        evidence: Evidence,
        room: int,
        measure: Measure = count_words,
        count: int = 1,
    ) -> list[list[Candidate]]:
        """Finds each sentence's best outputs that pass proofreading.

        The first outputs of all the sentences together fit in a length of `room`, if any can.
        """
        weights = self.weights[style]
        proofreaders = [Proofreader(problem, self.deletion_model) for problem in problems]
        decoders = [Decoder(problem, weights, measure) for problem in problems]
        approved: dict[tuple[int, int], list[Candidate]] = {}  # by sentence and allowance
        while True:
            lengths, shortest = [d.length for d in decoders], [d.shortest for d in decoders]
            can_fit = sum(shortest) <= room
            allowances = share(room, lengths, shortest) if can_fit else [0] * len(decoders)
            tasks = list(enumerate(allowances))
            lists = {
                (at, allowance): decoders[at].candidates(allowance, count + _SPARE_CANDIDATES)
                for at, allowance in tasks
                if (at, allowance) not in approved
            }
            if not lists:
                return [approved[task] for task in tasks]
            fresh = [(problems[at].sentence, candidates) for (at, _), candidates in lists.items()]
            rescore(fresh, weights, self.language_model, evidence)
            for (at, allowance), candidates in lists.items():
                if proofreaders[at].approves(candidates[:count]):
                    approved[at, allowance] = candidates[:count]
                else:
                    decoders[at] = Decoder(proofreaders[at].problem, weights, measure)

    def parse(self, sentences: Iterable[str]) -> list[Sentence]:
        texts = list(sentences)
        return list(map(Sentence, texts, self.parser.parse(texts)))

    def prepare(
        self,
        sentences: Sequence[Sentence],
        shares: Sequence[float],
        style: Style,
        evidence: Evidence,
        keep: Sequence[Phrase] = (),
        protected: Sequence[Sequence[ProtectedSpan]] | None = None,
    ) -> list[Problem]:
        """Finds each sentence's safe options, and computes their features.

        `shares` gives the share of each sentence that the output is expected to keep. Without
        `protected`, each sentence's protected spans are found in its own text.
        """
        problems, rules = [], list[tuple[Rule, EditOption]]()
        for at, (sentence, wanted) in enumerate(zip(sentences, shares, strict=True)):
            protection = Protection(sentence, protected[at] if protected else None, keep)
            marks, options = Punctuation(sentence, protection.verbatim), list[EditOption]()
            guard = MeaningGuard(sentence, marks, style, keep)
            problems.append(Problem(sentence, marks, options, guard))
            if not is_english(sentence.text):
                continue
            for paraphrase, option in place_rules(sentence, self.grammar):
                if guard.allows_paraphrase(option) and is_plausible(sentence, paraphrase, option):
                    rules.append((paraphrase.rule, option))
                    options.append(option)
            options += filter(guard.allows_paraphrase, contractions(sentence))
            survival = self.deletion_model.survival(sentence, style, wanted)
            rule_starts = {option.span.start for option in options}
            for option in find_cuts(sentence, marks, guard, survival, style, rule_starts):
                option.features |= cut_features(sentence, marks, guard, survival, option)
                options.append(option)
            options[:] = filter(protection.allows, options)
        add_similarity(rules, evidence, STREAM_MODELS)
        add_fluency([(p.sentence, p.options) for p in problems], self.language_model, evidence)
        return [replace(p, options=list(filter(_reads_well, p.options))) for p in problems]


def _locate(prose: Prose) -> list[ProseSentence]:
    if not count_words(prose.text):
        raise InputError("There are no words to compress.")
    sentences = []
    for sentence in prose.sentences():
        sentences.append(sentence)
        if len(sentences) > MAX_COMPRESSED_SENTENCES:
            raise LimitError(f"compress takes {MAX_COMPRESSED_SENTENCES} sentences at a time.")
        check_length(sentence.text)
    return sentences


def check_length(sentence: str) -> None:
    if len(sentence) > MAX_COMPRESSED_CHARS or len(tokenize(sentence)) > MAX_COMPRESSED_TOKENS:
        raise LimitError(
            f"The sentence that begins {sentence[:30]!r} is too long: compress takes "
            f"{MAX_COMPRESSED_TOKENS} tokens and {MAX_COMPRESSED_CHARS:,} characters a sentence."
        )


def _length_limit(request: CompressRequest, text: str) -> tuple[Measure, int]:
    if request.max_chars:
        return len, request.max_chars
    ratio = request.ratio or DEFAULT_RATIOS[Style(request.style)]
    return count_words, request.max_words or at_ratio(count_words(text), ratio)


def _reads_well(option: EditOption) -> bool:
    return "pivoted_rules" not in option.features or option.features["fluency"] > _LEAST_FLUENCY


def _choices(lists: Sequence[Sequence[Candidate]], count: int) -> Iterator[list[Candidate]]:
    """Yields the best output of every sentence, then the best variants that change one of them."""
    best = [candidates[0] for candidates in lists]
    yield best
    changes = ((at, other) for at, candidates in enumerate(lists) for other in candidates[1:])
    for at, other in nlargest(count - 1, changes, lambda c: c[1].score - best[c[0]].score):
        yield [*best[:at], other, *best[at + 1 :]]


def _assemble(
    prose: Prose, parts: Iterable[tuple[slice, Sentence, Candidate]], measure: Measure, limit: int
) -> Compression:
    source = prose.text
    text, end, score, edits = "", 0, 0.0, list[CompressionEdit]()
    for place, sentence, candidate in parts:
        text += source[end : place.start] + candidate.text
        end, score = place.stop, score + candidate.score
        edits += list_edits(sentence, candidate.options, candidate.pieces, place.start)
    text += source[end:]
    return Compression(
        text=text,
        ratio=count_words(text) / count_words(source),
        met=measure(text) <= limit,
        score=round(score, 4),
        edits=place_in_source(prose, edits),
    )
