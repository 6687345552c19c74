"""Shortens a text: proposes edits for each sentence, judges them, and searches for the best."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice

from streamer.compression.contractions import CONTRACTION
from streamer.compression.decoder import Candidate, Problem
from streamer.compression.judging import judge_edits, verdict_features
from streamer.compression.length import Measure, count_words
from streamer.compression.marking import mark_of
from streamer.compression.options import UNJUDGED, EditOption, weigh
from streamer.compression.proposals import propose
from streamer.compression.protection import Protection
from streamer.compression.replies import ReplyWriter
from streamer.compression.request import CompressRequest, CompressResult, EditKind
from streamer.compression.review import MOST_RISK, Reviewer
from streamer.compression.scoring import add_fluency, add_similarity
from streamer.compression.search import Search
from streamer.compression.stream.guide import StreamGuide
from streamer.compression.stream.wording import SHORTER_WORD, add_usage
from streamer.compression.style import Style
from streamer.compression.task import Task
from streamer.compression.weights import SHIPPED_WEIGHTS, read_weights
from streamer.models.judge_input import Mark
from streamer.models.toolkit import Toolkit
from streamer.rules.discovery.rejections import rejections_of
from streamer.rules.grammar.grammar import Grammar
from streamer.settings import STREAM_MODELS
from streamer.similarity.evidence import Evidence
from streamer.text.parsed import Sentence

# With no length asked, each word saved is worth this much, and so outweighs the other features.
_WORTH_OF_A_WORD = 10.0
# Saving one word is worth this chance of changing the meaning, and no more.
_CHANGE_FOR_A_WORD = 0.05
# A synonym saves only letters, but the stream backs it as well as the judge, so it may risk more.
_WORTH_OF_A_SYNONYM = 2.2 * _WORTH_OF_A_WORD
# A large grammar matches hundreds of times in a sentence. The judge sees this many matches.
_MOST_PIVOTED = 20


class Compressor:
    def __init__(self, toolkit: Toolkit) -> None:
        settings, self.parser = toolkit.settings, toolkit.parser
        self.grammar = Grammar.open(settings.grammar)
        self.rejections = toolkit.shared(rejections_of)
        self.language_model = toolkit.language_model
        self.weights = read_weights(SHIPPED_WEIGHTS)
        if settings.weights:
            self.weights |= read_weights(settings.weights)

    def compress(self, request: CompressRequest, evidence: Evidence) -> CompressResult:
        return self.compress_all([Task(request)], evidence)[0]

    def compress_all(self, tasks: Sequence[Task], evidence: Evidence) -> list[CompressResult]:
        """Takes all the texts through each step before the next, which keeps its model in cache."""
        parsed = iter(self.parse(each.text for task in tasks for each in task.sentences))
        texts = [list(islice(parsed, len(task.sentences))) for task in tasks]
        proposed = [
            self.propose(sentences, task.style, evidence, task.protections(sentences))
            for task, sentences in zip(tasks, texts, strict=True)
        ]
        judged = [
            [_judged(each, task.style, lossless=task.lossless) for each in problems]
            for task, problems in zip(tasks, proposed, strict=True)
        ]
        self._score(list(chain(*judged)), evidence)
        return list(map(self._reply, tasks, judged))

    def _reply(self, task: Task, problems: Sequence[Problem]) -> CompressResult:
        if length := task.length:
            saving = length.measure(task.prose.text) - length.limit
            search, best = self.fit(problems, task.style, saving, length.measure)
        else:
            saving, (search, best) = 0, self._tighten(problems)
        others = search.variants(best, saving, task.request.nbest - 1)
        places = [each.place for each in task.sentences]
        return ReplyWriter(task.request, task.prose, places, problems, length).result(best, *others)

    def fit(
        self, problems: Sequence[Problem], style: Style, saving: int, measure: Measure = count_words
    ) -> tuple[Search, list[Candidate]]:
        """Finds the best outputs that save this length. Detail goes only as a last resort."""
        weights, reviewer = self.weights[style], Reviewer(style)
        may_lose = any(not each.is_lossless for problem in problems for each in problem.options)
        lossless = list(map(_lossless, problems)) if may_lose else problems
        search = Search(lossless, weights, reviewer, measure)
        if saving <= 0:
            return search, search.sources()
        if may_lose and not search.can_save(saving):
            gentle, search = search, Search(problems, weights, reviewer, measure)
            search.widen(gentle)
        return search, search.best(saving)

    def _tighten(self, problems: Sequence[Problem]) -> tuple[Search, list[Candidate]]:
        """Finds the shortest outputs. Contractions alone make no text tighter."""
        weights = self.weights[Style.CONCISE] | {
            CONTRACTION: -2 * _WORTH_OF_A_WORD,
            SHORTER_WORD: _WORTH_OF_A_SYNONYM,
            "change": -_WORTH_OF_A_WORD / _CHANGE_FOR_A_WORD,
        }
        search = Search(problems, weights, Reviewer(Style.CONCISE), worth=_WORTH_OF_A_WORD)
        return search, search.best(0)

    def parse(self, sentences: Iterable[str]) -> list[Sentence]:
        texts = list(sentences)
        return list(map(Sentence, texts, self.parser.parse(texts)))

    def prepare(
        self, sentences: Sequence[Sentence], style: Style, evidence: Evidence
    ) -> list[Problem]:
        """Finds each sentence's options, with their features and without the unsafe ones."""
        problems = [_judged(each, style) for each in self.propose(sentences, style, evidence)]
        self._score(problems, evidence)
        return problems

    def _score(self, problems: Sequence[Problem], evidence: Evidence) -> None:
        add_fluency(problems, self.language_model, evidence)
        add_similarity(problems, evidence, STREAM_MODELS)
        add_usage(problems, evidence.corpus)

    def propose(
        self,
        sentences: Sequence[Sentence],
        style: Style,
        evidence: Evidence,
        protections: Sequence[Protection] = (),
    ) -> list[Problem]:
        guide = (
            StreamGuide(sentences, evidence, self.rejections) if evidence.corpus.tokens else None
        )
        problems = []
        for sentence, protection in zip(
            sentences, protections or map(Protection, sentences), strict=True
        ):
            problem = propose(sentence, protection, self.grammar, style, guide)
            problems.append(self._with_fewer_pivoted(problem, style, evidence))
        return problems

    def _with_fewer_pivoted(self, problem: Problem, style: Style, evidence: Evidence) -> Problem:
        pivoted = [option for option in problem.options if "pivoted_rules" in option.features]
        if len(pivoted) <= _MOST_PIVOTED:
            return problem
        add_fluency([replace(problem, options=pivoted)], self.language_model, evidence)
        pivoted.sort(key=lambda option: weigh(option.features, self.weights[style]), reverse=True)
        dropped = set(pivoted[_MOST_PIVOTED:])
        return replace(problem, options=[each for each in problem.options if each not in dropped])


def _judged(problem: Problem, style: Style, *, lossless: bool = False) -> Problem:
    """Drops the risky options. The user's own rules stay, though their risk is still reported."""
    safe = list[EditOption]()
    marks = {option: mark_of(problem.sentence, option) for option in problem.options}
    unjudged = {option: mark for option, mark in marks.items() if option.verdict is UNJUDGED}
    for option, verdict in zip(unjudged, judge_edits(problem.sentence, unjudged), strict=True):
        option.verdict = verdict
    for option in problem.options:
        verdict = option.verdict
        if not option.is_own:
            option.features |= verdict_features(verdict)
        # A headline takes its greater risks in cuts alone.
        most_risk = MOST_RISK[Style.CONCISE if option.paraphrase else style].of_an_edit
        # A cut proposed from the parse has the features to weigh a loss, which a rule lacks.
        may_lose = option.kind is EditKind.PARAPHRASE or not option.paraphrase
        if option.is_own or (verdict.risk <= most_risk and (option.is_lossless or may_lose)):
            safe.append(option)
    judged = replace(problem, options=_distinct(safe, marks))
    return _lossless(judged) if lossless else judged


def _distinct(options: Iterable[EditOption], marks: Mapping[EditOption, Mark]) -> list[EditOption]:
    """Keeps the first of the options that make the same change."""
    firsts: dict[tuple[Mark, float | None], EditOption] = {}
    for option in options:
        if (marks[option], None) not in firsts:
            firsts.setdefault((marks[option], option.share), option)
    return list(firsts.values())


def _lossless(problem: Problem) -> Problem:
    return replace(problem, options=[each for each in problem.options if each.is_lossless])
