import math

import pytest

from streamer.errors import InputError
from streamer.rules.extraction import pivots, spans
from streamer.rules.extraction.extract import extract_grammar
from streamer.rules.extraction.settings import Bitext, PruningSettings
from streamer.rules.extraction.shards import cut_foreign
from streamer.rules.files import read_rules
from streamer.rules.grammar.paraphrase import Probabilities

STRAIGHT = "0-0 1-1 2-2 3-3"
PAIRS = [
    *[("We sold the car.", "Nous vendîmes la voiture.", STRAIGHT)] * 6,
    *[("We sold the automobile.", "Nous vendîmes la voiture.", STRAIGHT)] * 2,
    *[("We sold the car.", "Nous vendîmes la bagnole.", STRAIGHT)] * 2,
    *[("We sold the automobile.", "Nous vendîmes la bagnole.", STRAIGHT)] * 2,
    ("We sold the automobile.", "Nous vendîmes la caisse.", STRAIGHT),
    ("", "Sans traduction.", ""),
    ("No translation.", "", ""),
    *[("I met the king of Spain", "Je vis le roi d' Espagne", f"{STRAIGHT} 4-4 5-5")] * 2,
    *[("I met Spain 's king", "Je vis le roi d' Espagne", "0-0 1-1 2-5 3-4 4-3")] * 2,
]


@pytest.fixture
def bitext(tmp_path):
    paths = [tmp_path / name for name in ("text.en", "text.fr", "text.links")]
    for path, lines in zip(paths, zip(*PAIRS, strict=True), strict=True):
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return Bitext(*paths)


@pytest.fixture
def extract(parser, tmp_path):
    def run(bitext, **pruning):
        output = tmp_path / "rules.gz"
        settings = PruningSettings(**pruning)
        extract_grammar([bitext], output, parser=parser, work=tmp_path / "work", pruning=settings)
        return {" ||| ".join(rule.line.split(" ||| ")[:3]): rule for rule in read_rules(output)}

    return run


@pytest.mark.parametrize("joined_at_once", [3, 1_000_000])
def test_probabilities_sum_over_the_pivots(extract, bitext, monkeypatch, joined_at_once):
    monkeypatch.setattr(pivots, "_JOINED_AT_ONCE", joined_at_once)
    rule = extract(bitext)["[NN] ||| automobile ||| car"]
    known = Probabilities.of(rule.features)
    assert math.exp(known.forward) == pytest.approx(2 / 5 * 6 / 8 + 2 / 5 * 2 / 4, rel=1e-3)
    assert math.exp(known.backward) == pytest.approx(6 / 8 * 2 / 8 + 2 / 8 * 2 / 4, rel=1e-3)
    assert known.lexical_forward < 0
    assert {"Pivots=2", "CharCountDiff=-7", "WordCountDiff=0"} <= set(rule.features.split())


def test_gaps_and_slashed_labels(extract, bitext):
    rules = extract(bitext)
    assert "[NP\\DT] ||| automobile ||| car" in rules
    assert "[VP] ||| [VBD,1] the automobile ||| [VBD,1] the car" in rules


def test_gaps_change_order(extract, bitext):
    rules = extract(bitext)
    rule = rules["[VP] ||| met the [NN,1] of spain ||| met spain 's [NN,1]"]
    assert rule.alignment == ((0, 0), (2, 3), (3, 2), (4, 1))
    reordering = rules["[VP] ||| met the [NN,1] of [NP,2] ||| met [NP,2] 's [NN,1]"]
    assert "Monotonic=0" in reordering.features


def test_pruning(extract, bitext, tmp_path):
    shorter, longer = "[NN] ||| automobile ||| car", "[NN] ||| car ||| automobile"
    assert {shorter, longer} <= extract(bitext, min_pivots=2, min_probability=0.3).keys()
    assert extract(bitext, shorter=True).keys() & {shorter, longer} == {shorter}
    assert shorter not in extract(bitext, min_probability=0.4)
    assert not extract(bitext, min_pivots=3)
    assert shorter not in extract(bitext, min_occurrences=3)

    only = tmp_path / "only.txt"
    only.write_text(f"{shorter}\nthe car ||| the automobile\nnever ||| seen\n")
    any_label = {f"[{label}] ||| the car ||| the automobile" for label in ("NP", "VP\\VBD")}
    assert extract(bitext, only=only).keys() == {shorter, *any_label}


def test_a_second_run_repeats_no_stage(extract, bitext, tmp_path):
    def stages():
        return {path: path.stat().st_mtime_ns for path in (tmp_path / "work").iterdir()}

    first, made = extract(bitext), stages()
    assert extract(bitext) == first
    assert stages() == made


def test_a_stopped_run_leaves_no_output_and_goes_on(extract, bitext, tmp_path, monkeypatch):
    def stop(trees, path):
        path.write_text("half")
        raise KeyboardInterrupt

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(spans, "_write_spans", stop)
        extract(bitext)
    assert not list(tmp_path.glob("*.gz"))
    assert "[NN] ||| automobile ||| car" in extract(bitext)


def test_eflomal_aligns_a_bitext_that_came_without_links(extract, tmp_path):
    nouns = {"car": "voiture", "automobile": "voiture", "house": "maison", "boat": "bateau"}
    verbs = {"sold": "vendons", "bought": "achetons", "painted": "peignons"}
    english, foreign = tmp_path / "en", tmp_path / "fr"
    english.write_text("".join(f"We {v} the {n}\n" for v in verbs for n in nouns) * 9)
    foreign.write_text(
        "".join(f"Nous {verbs[v]} un {nouns[n]}\n" for v in verbs for n in nouns) * 9
    )
    rules = extract(Bitext(english, foreign))
    assert "[NN] ||| automobile ||| car" in rules
    assert "[NN] ||| house ||| car" not in rules


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("foreign", "Une ligne de trop.\n", r"text\.fr ends before line 2"),
        ("alignment", "0-9\n" * len(PAIRS), r"text\.links, line 1: The link 0-9 points past"),
        ("english", "\n" * len(PAIRS), "no English line"),
    ],
)
def test_a_broken_bitext_is_named(extract, bitext, name, text, message):
    getattr(bitext, name).write_text(text)
    with pytest.raises(InputError, match=message):
        extract(bitext)


def test_foreign_tokens():
    assert cut_foreign("«L’Union»,") == ('"', "l'", "union", '"', ",")
    assert cut_foreign("বিশ্ববিদ্যালয়।")[1:] == ("।",)
