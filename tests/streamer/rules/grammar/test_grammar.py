import gzip
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamer.errors import InputError
from streamer.rules.grammar import packed
from streamer.rules.grammar.grammar import Grammar
from streamer.rules.grammar.paraphrase import Origin, Probabilities
from streamer.rules.rule import side_text
from streamer.text.tokens import tokenize


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """Has every file packed, into a cache of the test's own."""
    monkeypatch.setattr(packed, "_LARGEST_UNPACKED_BYTES", 0)
    monkeypatch.setattr("storage.caches.user_cache_path", lambda name: tmp_path / name)
    return tmp_path / "streamer" / "grammars"


def rules_for(path, sentence):
    return Grammar.open([path], default=False).rules_for(tokenize(sentence))


def written(folder, text):
    path = folder / "rules.txt"
    path.write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    "features",
    [
        "Lex(e|f)=3 Lex(f|e)=4 p(e|f,LHS)=9 p(e|f)=1.5 p(f|e)=-0.004 RarityPenalty=0.25",
        "-logp(e2|e1)=1.5 -logp(e2|e1,LHS)=9 -logp(e1|e2)=0 Lex(e2|e1)=3 Lex(e1|e2)=4 "
        "MVLSASim=NA RarityPenalty=0.25",
    ],
)
def test_both_versions_of_ppdb_give_the_same_probabilities(tmp_path, features):
    path = written(tmp_path, f"[NN] ||| motor car ||| car ||| {features} ||| 1-0\n")
    [found] = rules_for(path, "A motor car.")
    assert found.origin is Origin.PIVOTED
    assert found.probabilities == Probabilities(-1.5, 0, -3, -4, 0.25)
    assert found.rule.alignment == ((1, 0),)


@pytest.mark.parametrize("features", ["p(e|f)=NA", "p(e|f)=nan", "p(e|f)=inf", "0 1.5 2"])
def test_a_missing_probability_is_none(features):
    assert Probabilities.of(features) == Probabilities()


def test_own_replacements_keep_their_spelling(tmp_path):
    path = written(tmp_path, "the [NN] of the United Nations\tthe UN's [NN], e-mail\n")
    [found] = rules_for(path, "the head of the united nations")
    assert found.origin is Origin.OWN
    assert found.spelling == ("the ", "UN", "'s ", "[NN]", ", ", "e", "-", "mail")
    assert len(found.spelling) == len(found.rule.target)


def test_scored_replacements_are_still_the_users_own(tmp_path):
    path = written(tmp_path, "[X] ||| United Nations ||| UN ||| sim_ngram=0.9 sim_syntax=NA\n")
    [found] = rules_for(path, "the united nations")
    assert (found.origin, found.spelling) == (Origin.OWN, ("UN",))


@pytest.mark.parametrize("label", ["Exclusion", "Independent", "OtherRelated"])
def test_identities_and_pairs_that_are_no_paraphrases_are_left_out(tmp_path, label):
    lines = f"[JJ] ||| hot ||| hot ||| a=1\n[JJ] ||| hot ||| cold ||| a=1 ||| 0-0 ||| {label}\n"
    assert rules_for(written(tmp_path, lines), "hot") == []


@given(
    st.sets(st.text("abc_", min_size=1, max_size=5), min_size=1, max_size=30),
    st.text("abc", max_size=9),
)
def test_finds_exactly_the_sources_that_occur(tmp_path_factory, sources, sentence):
    lines = [
        f"{' '.join(source)} ||| z {'_' * source.count('_')}\n".replace("_", "[X]")
        for source in sources
    ]
    path = written(tmp_path_factory.mktemp("rules"), "[X] ||| ".join(["", *lines]))
    found = [side_text(each.rule.source) for each in rules_for(path, " ".join(sentence))]
    assert sorted(re.sub(r"\[X,.\]", "_", each).replace(" ", "") for each in found) == sorted(
        source for source in sources if re.search(source.replace("_", ".+"), sentence)
    )


def test_a_large_file_is_packed_once_and_again_when_it_changes(tmp_path, cache):
    path = tmp_path / "rules.gz"
    path.write_bytes(gzip.compress(b"in order to\tto\n"))
    assert rules_for(path, "in order to win")[0].rule.target == ("to",)
    [first] = cache.iterdir()
    made = first.stat().st_mtime_ns
    assert rules_for(path, "in order to win")
    assert first.stat().st_mtime_ns == made

    path.write_bytes(gzip.compress(b"in order to\tso as to\n"))
    assert rules_for(path, "in order to win")[0].rule.target == ("so", "as", "to")
    assert first not in list(cache.iterdir())


def test_a_bad_line_leaves_no_half_packed_grammar(tmp_path, cache):
    with pytest.raises(InputError, match="line 2"):
        rules_for(written(tmp_path, "a ||| b\n[NP] ||| [NN,1] ||| b\n"), "a")
    assert not list(cache.iterdir())


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*absent"):
        Grammar.open([tmp_path / "absent"])
