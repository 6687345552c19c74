"""Computes the features of options: what they remove, their fluency and their similarity."""

from collections.abc import Container, Sequence, Set
from itertools import accumulate, pairwise, starmap
from math import log

from streamer.compression.decoder import Problem
from streamer.compression.deletion.model import Survival
from streamer.compression.options import ELLIPSIS, EditOption, Features
from streamer.compression.request import EditKind
from streamer.models.language_model.model import LanguageModel
from streamer.records import Scores
from streamer.rules.scorer import score_rules
from streamer.rules.trials import Trial
from streamer.settings import Model
from streamer.similarity.evidence import Evidence
from streamer.text.negations_and_numbers import is_number
from streamer.text.parsed import Sentence
from streamer.text.tokens import EDGE, Phrase

_RULE_REACH = 4  # words on each side


def cut_features(
    sentence: Sentence, names: Set[int], survival: Survival, option: EditOption
) -> Features:
    removed = set(option.removed)
    words = [sentence.nodes[at] for at in option.removed if sentence.nodes[at].is_word]
    if option.rule == ELLIPSIS:
        return {ELLIPSIS: 1.0, "ellipsis_value": sum(survival.chance[n.at] for n in words)}
    cut_odds = inner_odds = 0.0
    for node in words:
        stays = survival.with_head[node.at]
        if node.is_root or node.head.at not in removed:
            cut_odds += log((1 - stays) / stays)
        else:
            inner_odds += log((1 - survival.without_head[node.at]) / stays)
        for child in node.children:
            if child.extent and child.at not in removed:
                cut_odds += log(survival.without_head[child.at] / survival.with_head[child.at])
    with_cut, without = (_chain(sentence, survival, option.span, gone) for gone in (removed, ()))
    return {
        option.rule: 1.0,
        "seams": with_cut - without,
        "rough_seams": min(with_cut - without, 0),
        "cuts": 1.0,
        "cut_odds": cut_odds,
        "inner_odds": inner_odds,
        "lost_value": sum(survival.chance[node.at] for node in words),
        "lost_words": sum(word.start in removed for word in sentence.written_words),
        "lost_content": sum(node.tag[0] in "NVJC" and node.tag != "CC" for node in words),
        "lost_names": len(removed & names),
        "lost_numbers": sum(is_number(node.form) for node in words),
    }


def _chain(sentence: Sentence, survival: Survival, span: range, removed: Container[int]) -> float:
    """Returns the deletion model's log probability of keeping the rest of the span's words."""
    before, after = sentence.words_around(span)
    kept = (node.at for node in sentence[span] if node.is_spoken and node.at not in removed)
    return sum(float(survival.next_word[pair]) for pair in pairwise([before, *kept, after]))


def add_similarity(
    problems: Sequence[Problem], evidence: Evidence, models: Sequence[Model]
) -> None:
    """Has the rule scorer score each paraphrase where it stands."""
    placed = [(p.sentence, option) for p in problems for option in p.options if option.paraphrase]
    for (_, option), scores in zip(placed, _scores(placed, evidence, models), strict=True):
        option.scores = scores
        for model in models:
            if (score := scores.of(model)) is None:
                option.features[f"no_{model}"] = 1.0
            else:
                option.features[model.value] = score


def add_blend(sentence: Sentence, options: Sequence[EditOption]) -> None:
    """Adds `blend` to the rules' scores. It is slow, so only the outputs under review get it."""
    lacking = [(each, each.scores) for each in options if each.scores and each.scores.blend is None]
    placed = [(sentence, option) for option, _ in lacking]
    # In a given sentence, `blend` reads nothing of the stream.
    judged = _scores(placed, Evidence(), [Model.BLEND]) if placed else []
    for (option, scores), more in zip(lacking, judged, strict=True):
        option.scores = scores.model_copy(update={"blend": more.blend})


def _scores(
    placed: Sequence[tuple[Sentence, EditOption]], evidence: Evidence, models: Sequence[Model]
) -> list[Scores]:
    rules = [option.paraphrase.rule for _, option in placed if option.paraphrase]
    uses = list(starmap(_use_of, placed))
    return [each.scores for each in score_rules(rules, evidence, models, uses)]


def _use_of(sentence: Sentence, option: EditOption) -> Trial:
    forms, start, stop = sentence.forms, option.span.start, option.span.stop
    target = tuple(forms[each] if isinstance(each, int) else each.form for each in option.output())
    return Trial(forms[start:stop], target, forms[:start], forms[stop:]).within(_RULE_REACH)


def add_fluency(problems: Sequence[Problem], model: LanguageModel, evidence: Evidence) -> None:
    """Gives each option `fluency`: the change in log probability if that option alone applies.

    Dropping words always raises the probability, so the dropped words' own share is left out of
    `fluency`. A deletion gets that share as a separate feature, `surprisal`.
    """
    ngrams: list[Phrase] = []
    changes: list[tuple[slice, list[int]]] = []
    starts = []
    for problem in problems:
        sentence = problem.sentence
        starts.append(len(ngrams))
        line = (EDGE, *sentence.forms, EDGE)
        ngrams += [line[max(end - model.order, 0) : end] for end in range(2, len(line) + 1)]
        for option in problem.options:
            new, replaced = _changed_ngrams(sentence, option, model.order)
            changes.append((slice(len(ngrams), len(ngrams) + len(new)), replaced))
            ngrams += new
    log_probs = model.log_probs(ngrams, evidence.corpus).tolist()
    remaining = iter(changes)
    for problem, start in zip(problems, starts, strict=True):
        for option, (new_rows, replaced) in zip(problem.options, remaining, strict=False):
            surprisal = -sum(log_probs[start + at] for at in option.removed)
            fluency = sum(log_probs[new_rows]) - sum(log_probs[start + at] for at in replaced)
            if option.kind is EditKind.DELETION:
                option.features |= {"fluency": fluency, "surprisal": surprisal}
            else:
                option.features["fluency"] = fluency + surprisal


def _changed_ngrams(
    sentence: Sentence, option: EditOption, order: int
) -> tuple[list[Phrase], list[int]]:
    """Lists the n-grams that an option creates, and the source tokens that end them, by index."""
    before = range(max(option.span.start - order + 1, -1), option.span.start)
    after = range(option.span.stop, min(option.span.stop + order - 1, len(sentence) + 1))
    line = [*before, *option.output(), *after]
    forms = [sentence.form(each) if isinstance(each, int) else each.form for each in line]
    breaks = accumulate(
        not (isinstance(previous, int) and token == previous + 1)
        for previous, token in zip([before.start - 1, *line], line, strict=False)
    )
    runs = list(breaks)
    ngrams, replaced = [], []
    for at in range(len(before), len(line)):
        start = max(at - order + 1, 0)
        if runs[at] != runs[start]:
            ngrams.append(tuple(forms[start : at + 1]))
            if isinstance(token := line[at], int):
                replaced.append(token)
    return ngrams, replaced
