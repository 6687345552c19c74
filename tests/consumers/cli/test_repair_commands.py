import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from consumers.cli.main import app
from streamer.errors import InputError

GOOD = [
    "French President Jacques Chirac condemned the malicious campaigns in the press.",
    "He will visit the northern region next week.",
]
GARBLED = [GOOD[0].replace("malicious", "tendentious"), GOOD[1]]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("report").mkdir()
    Path("report/a.txt").write_bytes("\r\n\r\n".join([*GARBLED, ""]).encode("utf-8-sig"))
    for name in "bc":
        Path(f"report/{name}.txt").write_text("\n".join(GOOD))


def run(command):
    return CliRunner().invoke(app, command.split(), catch_exceptions=False).stdout


def test_repair_prints_a_sentence_a_line_however_the_files_were_saved():
    output = run("repair report/a.txt report/b.txt report/c.txt --base report/a.txt --explain")
    assert output.splitlines()[:3] == [*GOOD, ""]
    assert "tendentious" in output


@pytest.mark.parametrize("command", ["repair", "summarize"])
def test_file_given_twice_is_refused(command):
    with pytest.raises(InputError, match=r"a\.txt is given twice"):
        run(f"{command} report/a.txt report/../report/a.txt")


def test_summarize_joins_hard_wrapped_lines():
    Path("wrapped.txt").write_text("He will visit the\nnorthern region next week.\n\nThe end")
    assert json.loads(run("summarize wrapped.txt --paragraphs --json"))["text"] == GOOD[1]


def test_summarize_prints_the_support_and_each_side_of_a_disagreement():
    for name, dead in zip("abc", (21, 12, 12), strict=True):
        Path(f"{name}.txt").write_text(f"The crash killed {dead} people.")
    assert run("summarize a.txt b.txt c.txt").splitlines() == [
        "The crash killed 12 people. [b.txt, sentence 1; 2 of 3 reports]",
        "",
        "The reports disagree on a number. The majority comes first:",
        "  The crash killed 12 people. [b.txt, c.txt]",
        "  The crash killed 21 people. [a.txt]",
    ]


def test_learned_frames_shape_a_summary_of_a_folder_and_a_file():
    Path("news.txt").write_text("They met President of Peru Alberto Fujimori on Monday.")
    run("frames learn news.txt --output frames.tsv")
    result = json.loads(run("summarize report report/b.txt --frames frames.tsv --json"))
    assert result["text"].startswith("President of France Jacques Chirac condemned")


def test_evaluate_repair_reports_and_plots():
    article = {"systems": {"weak": GARBLED, "good": GOOD, "same": GOOD}, "reference": GOOD}
    Path("set.jsonl").write_text(f"{json.dumps(article)}\n" * 10)
    report = json.loads(run("evaluate repair set.jsonl --json --plot plot.svg"))
    f = {each["name"]: each["scores"]["F2"]["value"] for each in report["noun_phrases"]["methods"]}
    assert f["consensus"] == f["Base1"] == 1 > f["Base2"]
    weak = report["systems"][0]
    assert weak["name"] == "weak"
    assert weak["before"]["value"] < weak["after"]["value"] == pytest.approx(100)
    assert "<svg" in Path("plot.svg").read_text()


def test_evaluate_repair_names_a_bad_line():
    Path("set.jsonl").write_text('\n{"systems": {"a": [], "b": []}}')
    with pytest.raises(InputError, match="line 2: reference"):
        run("evaluate repair set.jsonl")
