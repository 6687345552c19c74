import gzip
from pathlib import Path

from tests.service import run, run_json

RULE = "one JJ instance of NP zzyzx -> a JJ case of NP nation"


def test_rule_shows_the_pairs_and_which_lack_evidence(speeches_store):
    reply = run_json("rule", RULE, "--store", speeches_store, "--model", "ngram")
    assert [pair["has_evidence"] for pair in reply["pairs"] if pair["source"] != "instance of"] == [
        True,
        True,
        True,
        False,
    ]
    printed = run("rule", RULE, "--store", speeches_store, "--model", "ngram").stdout
    assert printed.startswith(f"{reply['score']:.3f} (ngram)")
    assert "no evidence" in printed


def test_score_rules_from_standard_input(speeches_store):
    done = run("score-rules", "-", "--store", speeches_store, input="war\twar\nzzyzx\twar\n")
    assert done.stdout.splitlines() == [
        "[X] ||| war ||| war ||| sim_ngram=1.00000",
        "[X] ||| zzyzx ||| war ||| sim_ngram=0 sim_ngram_missing=1",
    ]


def test_a_bad_line_leaves_the_file_that_was_to_be_replaced(speeches_store, tmp_path):
    grammar, text = tmp_path / "rules.txt", "a ||| b\n[NP] ||| [NN,1] ||| b\n"
    grammar.write_text(text)
    done = run("score-rules", grammar, "--store", speeches_store, "-o", grammar)
    assert done.returncode == 1
    assert "line 2: The gap [NN,1]" in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == [text]


def test_extract_then_pack(tmp_path):
    sides = {
        "english": "We sold the car.\nWe sold the automobile.\n",
        "foreign": "Nous vendîmes la voiture.\n" * 2,
        "alignment": "0-0 1-1 2-2 3-3\n" * 2,
    }
    for name, text in sides.items():
        (tmp_path / name).write_text(text * 2, encoding="utf-8")
    output = tmp_path / "rules.gz"
    flags = [f"--{name}={tmp_path / name}" for name in sides]
    summary = run_json("grammar", "extract", *flags, "--shorter", "-o", output)
    lines = gzip.decompress(output.read_bytes()).decode().splitlines()
    assert (summary["sentence_pairs"], summary["rules"]) == (4, len(lines))
    assert any(line.startswith("[NN] ||| automobile ||| car |||") for line in lines)

    done = run("grammar", "pack", output, env={"XDG_CACHE_HOME": str(tmp_path)})
    assert Path(done.stdout.strip()).is_file()


def test_rule_needs_no_store_and_shows_the_relation_in_a_context(tmp_path):
    context = "We talked about the war."
    done = run("rule", "about -> approximately", "--context", context, cwd=tmp_path)
    verdict, tested = done.stdout.splitlines()
    assert float(verdict.split()[0]) < 0.5
    assert verdict.endswith("(blend): different meaning or form")
    assert tested == f"  tested in: {context.lower()}"


def test_score_rules_keeps_the_rules_that_the_judge_accepts(tmp_path):
    rules = "million\tbillion\nnations\tcountries\n"
    done = run("score-rules", "-", "--model=blend", "--min-score=0.5", input=rules, cwd=tmp_path)
    [line] = done.stdout.splitlines()
    assert line.startswith("[X] ||| nations ||| countries ||| sim_blend=0.")
