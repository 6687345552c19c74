import json
import subprocess
import sys

import pytest
from typer.main import get_command

from consumers.cli.main import app
from storage.state import exists
from streamer import IngestSettings, Store
from streamer.corpus.lookups import REPLAYING_NOTE
from streamer.ingest.learner import Learner
from tests.corpus import assert_holds, sentences
from tests.service import STREAMER, run, run_json, until


def commands(group, path=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*path, name))
        else:
            yield " ".join([*path, name]), command


def test_every_command_has_an_example_and_explains_its_options():
    for name, command in commands(get_command(app)):
        assert f"streamer {name}" in command.help.partition("Example:")[2], name
        assert all(parameter.help for parameter in command.params), name


def test_help_imports_nothing_heavy():
    script = "import sys, consumers.cli.main; print({'numpy', 'spacy', 'kafka'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_the_shell_completes_commands():
    asking = {
        "_STREAMER_COMPLETE": "complete_bash",
        "COMP_WORDS": "streamer sim",
        "COMP_CWORD": "1",
    }
    assert run(env=asking).stdout.split() == ["similar"]


def test_ingest_from_a_pipe_then_ask(tmp_path):
    store, text = (
        ["--store", tmp_path / "store"],
        "\n".join(["[bold]Marked[/bold] up.", *sentences(300)]),
    )
    assert run_json("ingest", "-", *store, input=text)["sentences"] == 301
    assert "Skipped 301" in run("ingest", "-", *store, input=text).stdout
    assert run_json("info", *store).items() >= {"sentences": 301, "format": 2}.items()
    assert "[ bold ] marked [ /bold ] up" in run("phrase", "] up", *store).stdout
    assert run("neighbors", "we", "-k", 2, *store).stdout.count("\n") == 3
    assert run_json("verify", *store)["ok"]


def test_query_answers_each_line_in_order_as_it_comes(speeches_store):
    command = [*STREAMER, "query", "--store", speeches_store]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def ask(line):
            process.stdin.write(line + b"\r\n")
            process.stdin.flush()
            return json.loads(process.stdout.readline())

        assert (
            ask(b'\xef\xbb\xbf{"id": 1, "op": "phrase", "phrase": "tax"}')["result"]["count"] > 100
        )
        assert ask(b"\n\xff")["error"]["code"] == "bad_request"
        assert ask(b"x" * (3 << 20))["error"]["code"] == "limit_exceeded"
        assert ask(b'{"id": 4, "op": "info"}')["id"] == 4
        assert [reply["id"] for reply in ask(b'[{"id": 5}, {"id": 6, "op": "info"}]')] == [5, 6]
    assert process.returncode == 0


@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\r"), ("utf-8-sig", "\r\r\n")])
def test_query_reads_a_file_however_its_lines_end(tmp_path, encoding, end):
    lines = ['{"id": "Å…", "op": "no"}', "", "x" * (3 << 20), '{"id": 3, "op": "no"}']
    (tmp_path / "requests").write_bytes(end.join(lines).encode(encoding))
    replies = run("query", "requests", cwd=tmp_path).stdout.splitlines()
    assert [json.loads(reply)["id"] for reply in replies] == ["Å…", None, 3]


def test_query_forgets_in_its_turn_among_the_lines_that_it_answers_together(tmp_path):
    with Store(tmp_path) as store:
        store.add(["We met.", "They left."])
    count, forget = {"op": "phrase", "phrase": "we"}, {"op": "forget", "containing": "we"}
    lines = "\n".join(map(json.dumps, [[forget], count, forget, count]))
    done = run("query", "--store", tmp_path, input=lines)
    [refused], before, forgot, after = map(json.loads, done.stdout.splitlines())
    assert (refused["error"]["code"], forgot["result"]["texts"]) == ("forbidden", 1)
    assert (before["result"]["count"], after["result"]["count"]) == (1, 0)


def test_query_names_utf_16_once(tmp_path):
    (tmp_path / "requests").write_text('{"op": "info"}\r\n' * 2, encoding="utf-16")
    done = run("query", "requests", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == "Error: requests is UTF-16 text. Save it as UTF-8.\n"


def test_a_replaying_store_is_named_once_beside_the_answer(tmp_path):
    with Learner(tmp_path, IngestSettings(), None) as learner:
        learner.add("The cat sat.")
        learner.remember(REPLAYING_NOTE, "1")
        learner.commit()
    with Store(tmp_path) as store:
        [replaying] = store.info().stores
    warning = f"Warning: answers lack text that these stores still replay: {replaying.id}.\n"
    for arguments in (["info"], ["phrase", "cat"], ["query"]):
        done = run(*arguments, "--store", tmp_path, input='{"op": "info"}\n' * 2)
        assert (done.returncode, done.stderr) == (0, warning)
        assert done.stdout


def test_flags_beat_variables_which_beat_the_file(tmp_path):
    (tmp_path / "settings.toml").write_text("seed = 1\nbits = 64\nport = 9\nbatch-tokens = 50\n")
    variables = {
        "STREAMER_STORE": str(tmp_path / "store"),
        "STREAMER_BITS": "128",
        "STREAMER_SEED": "2",
    }
    run_json(
        "ingest",
        "-",
        "--config",
        tmp_path / "settings.toml",
        "--seed",
        3,
        input="Text.",
        env=variables,
    )
    recipe = run_json("info", env=variables)["recipe"]
    assert (recipe["seed"], recipe["bits"]) == (3, 128)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["info"], "There is no store in streamer-store"),
        (["query", "--store", "mistyped"], "There is no store in mistyped"),
        (["compress", "A sentence.", "--store", "mistyped"], "There is no store in mistyped"),
        (["ingest", "missing.txt"], "no such file"),
        (["ingest", "-", "--bits", "100"], "multiple of 64"),
        (["ingest", "-", "--config", "settings.toml"], "unknown settings: sed"),
        (["produce", "-"], "--brokers"),
        (["serve", "--cluster", "c"], "--brokers"),
    ],
)
def test_a_mistake_gets_one_line(tmp_path, arguments, message):
    (tmp_path / "settings.toml").write_text("sed = 1")
    done = run(*arguments, input='{"op": "info"}', cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert message in done.stderr


def test_a_quiet_pipe_is_committed_and_a_killed_ingest_resumes(tmp_path):
    folder, texts = tmp_path / "store", sentences(200)
    with subprocess.Popen(
        [*STREAMER, "ingest", "-", "--store", folder], stdin=subprocess.PIPE
    ) as process:
        process.stdin.write("".join(f"{text}\n" for text in texts[:120]).encode())
        process.stdin.flush()
        until(lambda: exists(folder))
        with Store(folder) as beside:
            until(lambda: beside.info().sentences == 120)
        process.kill()
    assert run_json("ingest", "-", "--store", folder, input="\n".join(texts))["skipped"] == 120
    with Store(folder) as store:
        assert_holds(store, texts, probes=10)
