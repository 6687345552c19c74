from streamer.rules.files import read_rules
from streamer.rules.grammar.grammar import DEFAULT_GRAMMAR, Grammar
from streamer.rules.grammar.paraphrase import Origin
from streamer.rules.rule import side_text
from streamer.text.constituents import Tree, constituents, with_slashes
from streamer.text.parser import forms
from training.grammar.__main__ import APPROVED_RULES


def test_the_default_grammar_holds_the_approved_rules_and_no_others():
    shipped, approved = (
        {(rule.label, rule.source, rule.target) for rule in read_rules(path)}
        for path in (DEFAULT_GRAMMAR, APPROVED_RULES)
    )
    assert shipped <= approved
    assert len(shipped) > 0.9 * len(approved) > 500


def test_its_labels_fit_what_the_parser_gives(parser):
    [doc] = parser.parse(["They met prior to the vote in order to discuss a number of issues."])
    words, labels = forms(doc), with_slashes(constituents(Tree.of(doc)), len(doc))
    fitting = {
        (side_text(found.rule.source), side_text(found.rule.target))
        for found in Grammar.open().rules_for(words)
        for (start, end), names in labels.items()
        if words[start:end] == found.rule.source and found.rule.label in names
        if found.origin is Origin.DEFAULT and found.probabilities.forward < 0
    }
    assert fitting == {("prior to", "before"), ("in order to", "to"), ("a number of", "several")}
