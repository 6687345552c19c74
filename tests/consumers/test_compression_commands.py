import json
import re

import pytest
from typer.testing import CliRunner

from consumers.cli.main import app
from streamer.errors import InputError, LimitError
from streamer.evaluation.compression_metrics import token_f1

SOURCE = "However, the mayor, a keen golfer, resigned."
PAIRS = [
    ("However, the bridge, which was built in 1890, collapsed.", "The bridge collapsed."),
    (
        "In fact, the council, which met on Monday, finally approved the budget.",
        "The council finally approved the budget.",
    ),
    (
        "Meanwhile, the firm, which is based in Leeds, also hired ten workers.",
        "The firm hired ten workers.",
    ),
]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pairs.tsv").write_text("\n".join(map("\t".join, PAIRS)))
    return lambda *arguments, stdin=None: CliRunner().invoke(
        app, arguments, input=stdin, catch_exceptions=False
    )


def test_compress_needs_no_store_and_can_show_a_diff(run, tmp_path):
    lines = run("compress", SOURCE, "--max-words", "3", "--diff").stdout.splitlines()
    assert lines[0] == "[-However,-] [-the-]{+The+} mayor[-, a keen golfer,-] resigned."
    assert lines[1] == "The mayor resigned."
    assert re.fullmatch(r"Detail was dropped\. The risk of a flaw is \d+%\.", *lines[2:])
    assert [each.name for each in tmp_path.iterdir()] == ["pairs.tsv"]


def test_a_file_keeps_its_paragraphs_and_a_miss_is_reported(run, tmp_path):
    text = f"{SOURCE.replace(' a ', chr(10) + 'a ')}\n\nWe do not know.\n"
    (tmp_path / "in.txt").write_text(text, encoding="utf-8-sig", newline="\r\n")
    result = run("compress", "--file", "in.txt", "--paragraphs", "--ratio", "0.5")
    assert result.stdout == "The mayor resigned.\n\nWe don't know.\n"
    assert result.stderr.startswith("Line 4: The shortest safe output has 3 words, not 2.")


def test_a_wrapped_sentence_is_shortened_whole_and_other_lines_stay_apart(run):
    wrapped = "We left the old house on the hill early due to the\nfact that it rained all day.\n"
    others = "Shares fall as the bank raises its rates again\nThe market fell by a tenth today.\n"
    tight = "We left the old house on the hill early because it rained all day.\n"
    assert run("compress", "-", stdin=wrapped + others).stdout == tight + others


def test_lossless_misses_a_length_rather_than_drop_detail(run):
    text = "We left the old house due to the fact that it rained."
    arguments = "compress", text, "--max-words", "5"
    assert len(run(*arguments).stdout.split()) <= 5
    result = run(*arguments, "--lossless", "--diff")
    assert result.stdout.splitlines()[1:] == ["We left the old house because it rained."]
    assert result.stderr == "The shortest output that loses nothing has 8 words, not 5.\n"


@pytest.mark.parametrize("options", [(), ("--paragraphs",)])
def test_a_file_keeps_its_code_and_its_lists(run, options):
    page = "- {0}\n- {0}\n\n````md\n{1}\n```\n\n{1}\n````\n\n~~~\n{1}\n~~~\n{0}\n"
    wordy, tight = "We left due to the fact that it rained.", "We left because it rained."
    result = run("compress", "-", *options, stdin=page.format(wordy, wordy))
    assert result.stdout == page.format(tight, wordy)


def test_a_phrase_to_keep_is_missed_only_if_no_line_has_it(run):
    text = "We left due to the fact that it rained.\nIt snowed.\n"
    result = run("compress", "-", "--keep", "due to the fact that", "--keep", "hail", stdin=text)
    assert (result.stdout, result.stderr) == (text, "'hail', to be kept, is not in the text.\n")


def test_a_line_past_the_limit_is_named(run, tmp_path):
    (tmp_path / "in.txt").write_text("It rained.\n" + "word " * 300)
    with pytest.raises(LimitError, match="Line 2"):
        run("compress", "--file", "in.txt")


def test_tuned_weights_are_used(run, tmp_path):
    report = json.loads(run("tune", "pairs.tsv", "--rounds", "1", "--json").stdout)
    assert (report["pairs"], len(report["objective"])) == (3, 2)
    weights = json.loads((tmp_path / "weights.json").read_text())
    weights["concise"]["adverb"] = -100
    (tmp_path / "weights.json").write_text(json.dumps(weights))
    result = run("compress", SOURCE, "--max-words", "5", "--weights", "weights.json", "--json")
    assert json.loads(result.stdout)["text"] == "However, the mayor resigned."


def test_tune_does_not_overwrite_another_kind_of_file(run):
    with pytest.raises(InputError, match="holds no weights"):
        run("tune", "pairs.tsv", "--output", "pairs.tsv")


def test_evaluation_reports_every_system_at_the_references_lengths(run):
    report = json.loads(
        run("evaluate", "compression", "pairs.tsv", "--tune-on", "pairs.tsv", "--json").stdout
    )
    scores = {row["system"]: row["scores"] for row in report["rows"]}
    assert {"default", "ilp", "pp", "pp+blend", "pp+ngram", "pp+syntax", "random"} < scores.keys()
    assert scores["first-words"]["f1"]["value"] == pytest.approx((2 / 3 + 2 / 6 + 2 / 5) / 3)
    assert scores["default"]["f1"]["value"] > scores["random"]["f1"]["value"]
    against_random = next(each for each in report["comparisons"] if each["rival"] == "random")
    outputs = {row["system"]: row["outputs"] for row in report["rows"]}
    gains = [
        token_f1(ours, [reference]) - token_f1(rivals, [reference])
        for ours, rivals, (_, reference) in zip(
            outputs["default"], outputs["random"], PAIRS, strict=True
        )
        if len(ours.split()) == len(rivals.split())  # Only outputs of like length are compared.
    ]
    assert against_random["gain"]["value"] == pytest.approx(sum(gains) / len(gains))
    assert against_random["wins"] > 0
    assert ("pp+blend", "pp") in {(each["system"], each["rival"]) for each in report["comparisons"]}
