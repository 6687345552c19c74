"""Reproduces the paper's paraphraser, which may apply any matching rule with no safety check."""

from collections.abc import Sequence

from streamer.compression.decoder import Problem
from streamer.compression.options import EditOption, cut
from streamer.compression.paraphrases import place_rules
from streamer.compression.punctuation import Punctuation
from streamer.compression.scoring import add_fluency, add_similarity
from streamer.models.language_model.model import LanguageModel
from streamer.rules.grammar.grammar import Grammar
from streamer.settings import Model
from streamer.similarity.evidence import Evidence
from streamer.text.parsed import Sentence

STARTING_WEIGHTS = {"forward": 0.2, "backward": 0.2, "fluency": 0.2}
_DELETABLE = {"JJ": "adjective", "RB": "adverb", "DT": "determiner"}


def paper_problems(
    sentences: Sequence[Sentence],
    grammar: Grammar,
    similarity: Sequence[Model],
    model: LanguageModel,
    evidence: Evidence,
) -> list[Problem]:
    problems = [
        Problem(each, Punctuation(each), [*place_rules(each, grammar), *_word_cuts(each)])
        for each in sentences
    ]
    add_similarity(problems, evidence, similarity)
    add_fluency(problems, model, evidence)
    return problems


def _word_cuts(sentence: Sentence) -> list[EditOption]:
    cuts = []
    for word in sentence.written_words:
        node = sentence.nodes[word.start]
        if len(word) == 1 and node.tag in _DELETABLE and not node.is_root:
            cuts.append(cut(word, _DELETABLE[node.tag]))
            cuts[-1].features[_DELETABLE[node.tag]] = 1.0
    return cuts
