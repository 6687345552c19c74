"""Lists the edits that a sentence might take, before the judge has seen any."""

from streamer.compression.contractions import contractions
from streamer.compression.decoder import Problem
from streamer.compression.deletion.cuts import find_cuts
from streamer.compression.deletion.model import shipped_deletion_model
from streamer.compression.facts import Facts
from streamer.compression.headline.guard import HeadlineGuard
from streamer.compression.options import EditOption
from streamer.compression.paraphrases import place_rules
from streamer.compression.protection import Protection
from streamer.compression.punctuation import Punctuation
from streamer.compression.scoring import cut_features
from streamer.compression.stream.guide import StreamGuide
from streamer.compression.style import Style
from streamer.models.judge import shipped_judge
from streamer.rules.grammar.grammar import Grammar
from streamer.text.english import is_english
from streamer.text.parsed import Sentence

# The deletion model is asked about these shares of the words, whatever the request's length. That
# keeps the options the same at every length.
_SHARES = {Style.CONCISE: [0.7], Style.HEADLINE: [0.18, 0.26, 0.34, 0.43, 0.55, 0.7]}
_PROTECTED = "would change markup, a quotation or words to keep"


def propose(
    sentence: Sentence,
    protection: Protection,
    grammar: Grammar,
    style: Style,
    guide: StreamGuide | None,
) -> Problem:
    """Finds the options that break no plain rule, and notes the user's own rules that do."""
    marks = Punctuation(sentence, protection.verbatim)
    if not (is_english(sentence.text) and shipped_judge().can_read(sentence.text)):
        return Problem(sentence, marks, [])
    facts, notes = Facts(sentence, marks, style), []

    def is_allowed(option: EditOption) -> bool:
        objection = facts.objection(option) if protection.allows(option) else _PROTECTED
        if objection and option.is_own:
            notes.append(f"The rule {option.rule} was not used: it {objection}.")
        return not objection

    rules = sorted(place_rules(sentence, grammar), key=_precedence)
    paraphrases = list(filter(is_allowed, [*rules, *contractions(sentence)]))
    options, rule_starts = list(paraphrases), {option.span.start for option in paraphrases}
    guard = HeadlineGuard(sentence, facts.names) if style is Style.HEADLINE else None
    for share in _SHARES[style]:
        survival = shipped_deletion_model().survival(sentence, style, share)
        for option in filter(is_allowed, find_cuts(sentence, marks, survival, style, rule_starts)):
            if guard and not guard.allows(option):
                continue
            option.features |= cut_features(sentence, facts.names, survival, option)
            option.share = share
            options.append(option)
    if guide:
        options += filter(is_allowed, guide.synonyms(sentence))
        options = guide.sparing_terms(sentence, options)
        options += filter(protection.allows, guide.abbreviations(sentence))
    return Problem(sentence, marks, options, notes, _SHARES[style])


def _precedence(option: EditOption) -> tuple[bool, float]:
    """Of rules that make the same change, the user's own counts, or else the likeliest."""
    return not option.is_own, -option.features.get("forward", 0.0)
