import csv
from io import StringIO

import pytest

from streamer import EngineSettings, Store
from streamer.corpus.corpus import Corpus
from streamer.rules.discovery import formats
from streamer.rules.discovery.defined import defined_pairs
from streamer.rules.discovery.pairs import Pair, Route, Term
from streamer.rules.discovery.rejections import Rejections
from streamer.rules.files import read_rules
from streamer.text.tokens import tokenize
from tests.lucene import parse_synonyms
from tests.service import run, run_json
from tests.streamer.rules.discovery.planted import found

AWKWARD = [
    ("#1 seed", "top seed"),
    ("Food, Drug and Cosmetic Act", "FDCA"),
    ("a => b", "C# tools"),
    ("back\\slash\\", "Côte d'Ivoire"),
    ("=cmd|calc", "+44"),
    ("@home", '-"so" called'),
]
PAIRS = [Pair(Route.MEANING, Term((a,), 1), Term((b,), 1), 0.9) for a, b in AWKWARD]


def rows_of(text):
    return list(csv.DictReader(StringIO(text), dialect=csv.excel_tab))


def discover(folder, *options):
    done = run("discover", "--store", folder, "--output", "-", *options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.installs
def test_lucene_reads_each_pair_whole_and_keeps_two_meanings_apart(folder):
    awkward = "".join(f"{line}\n" for line in formats.solr_lines(PAIRS))
    mapped = parse_synonyms(awkward + discover(folder, "--format", "solr"))
    assert {*AWKWARD, *(each[::-1] for each in AWKWARD)} <= mapped
    assert {b for a, b in mapped if a == "ADB"} == {
        "Asian Development Bank",
        "Atlantic Drilling Board",
    }
    assert {b for a, b in mapped if a == "Asian Development Bank"} == {"ADB"}
    assert [pair for pair in mapped if "WHO" in pair] == []


def test_text_stays_text_in_a_spreadsheet_and_can_be_rejected(tmp_path):
    text = "\n".join(formats.table_lines(PAIRS, Corpus.of()))
    cells = [row[name] for row in rows_of(text) for name in ("phrase", "paraphrase")]
    assert [each for each in cells if each[0] in '=+-@"'] == []
    assert [each.removeprefix("'") for each in cells] == [*sum(AWKWARD, ())]
    pairs = [Pair(Route.MEANING, *(Term(tokenize(t), 1) for t in each), 0.9) for each in AWKWARD]
    (path := tmp_path / "rejected.tsv").write_text(text)
    assert Rejections(path).allowed(pairs) == []


def test_ppdb_lines_read_back_and_never_expand_an_unclear_abbreviation(folder, tmp_path):
    path = tmp_path / "rules.ppdb.gz"
    assert run_json("discover", "--store", folder, "--output", path, "--format", "ppdb")["pairs"]
    rules = {(" ".join(each.source), " ".join(each.target)) for each in read_rules(path)}
    assert {("hda", "harbour dredging authority"), ("asian development bank", "adb")} <= rules
    assert [each for each in rules if each[0] in ("adb", "who")] == []


def test_the_table_has_examples_and_follows_a_view(folder):
    rows = {row["phrase"]: row for row in rows_of(discover(folder))}
    assert "(HDA)" in rows["HDA"]["example 1"]
    assert "physicians" in rows["doctors"]["example 2"]
    viewed = rows_of(discover(folder, "--source", "speeches", "--no-examples"))
    assert viewed
    assert [row for row in viewed if row["phrase"] == "HDA" or row["example 1"]] == []


@pytest.mark.parametrize(
    "content",
    [
        "harbour dredging authority\thda\nphysicians\tdoctors\n",
        "\ufeffPhrase;Paraphrase\r\n\r\nHDA;Harbour Dredging Authority\r\ndoctors;physicians\r\n",
        "# pasted from the synonym file\nHDA, Harbour Dredging Authority\ndoctors, physicians\n",
    ],
)
def test_a_rejected_pair_is_left_out_both_ways(planted_folder, tmp_path, content):
    (path := tmp_path / "rejected").write_bytes(content.encode())
    with Store(planted_folder, engine=EngineSettings(reject=path)) as store:
        assert found(store, "HDA") == found(store, "doctors") == found(store, "physicians") == {}
        assert found(store, "colour")


def test_a_rejected_pair_takes_with_it_those_that_follow_from_it(tmp_path):
    (path := tmp_path / "rejected").write_text("physicians, doctors\n")
    follows, other = (
        Pair(Route.MEANING, Term(("family", "doctors"), 9), Term(("family", word), 9), 0.9)
        for word in ("physicians", "practitioners")
    )
    assert Rejections(path).allowed([follows, other]) == [other]


def test_a_word_is_never_expanded_though_the_stream_has_it_only_in_capitals(tmp_path):
    with Store(tmp_path) as store:
        store.add(['He has acute lymphoblastic leukemia (the "ALL").', "We treat ALL with drugs."])
        assert found(store, "all") == {}
        [long] = store.paraphrases("ALL").paraphrases
        assert long.examples == ['He has acute lymphoblastic leukemia (the "ALL").']
        pairs = defined_pairs(store.evidence().corpus)
    assert list(formats.solr_lines(pairs)) == []
    assert [line.split(" ||| ")[1] for line in formats.ppdb_lines(pairs)] == [long.phrase]
    done = run("discover", "--store", tmp_path, "--output", tmp_path / "solr", "--format", "solr")
    assert "Left out 1 whose abbreviation spells a word" in done.stdout


def test_the_commands_take_rejections_and_never_overwrite_them(folder, tmp_path):
    (path := tmp_path / "rejected").write_text(content := "colour, color\n")
    assert "colour" not in (text := discover(folder, "--format", "solr", "--reject", path))
    assert "doctors, physicians\n" in text
    refused = run("discover", "--store", folder, "--output", path, "--reject", path)
    assert ("holds the rejected" in refused.stderr, path.read_text()) == (True, content)
    assert "color (spelling, seen" in run("paraphrases", "colour", "--store", folder).stdout
