"""The docs' examples run, and their references are complete."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from typer.main import get_command

from consumers.cli import flags
from consumers.cli.main import app
from tests.consumers.cli.test_commands import commands
from tests.service import run
from tests.sharing import TIMEOUT, free_port

ROOT = Path(__file__).parents[1]


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text()


def blocks(text, *languages):
    return [each for each in re.findall(r"```(\w+)\n(.*?)```", text, re.S) if each[0] in languages]


def run_blocks(text, folder, **variables):
    steps = [
        code if language == "sh" else f"python - <<'PYTHON'\n{code}PYTHON\n"
        for language, code in blocks(text, "sh", "python")
    ]
    assert steps
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    with (folder / "output").open("w") as output:
        shell = subprocess.Popen(
            ["bash", "-exo", "pipefail", "-c", "".join(steps)],
            cwd=folder,
            env=os.environ | variables | {"PATH": path},
            stdout=output,
            stderr=output,
            process_group=0,
        )
    try:
        assert shell.wait(TIMEOUT) == 0, (folder / "output").read_text()[-3000:]
    finally:
        with suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)


def test_the_tutorial(topics, tmp_path):
    port = str(free_port())
    text = page("tutorial").replace("127.0.0.1:9092", topics.address).replace(":8000", f":{port}")
    run_blocks(text, tmp_path, STREAMER_PORT=port, STREAMER_TOPIC_PREFIX=topics.prefix)


def test_the_input_page(tmp_path):
    run_blocks(page("input"), tmp_path)


def test_the_time_page(tmp_path):
    run_blocks(page("time"), tmp_path)


def test_the_requests_page(speeches_store, tmp_path):
    run_blocks(page("requests"), tmp_path)
    [(_, requests)] = blocks(page("requests"), "json")
    replies = run("query", "--store", speeches_store, input=requests).stdout.splitlines()
    assert [set(json.loads(reply)) for reply in replies] == [{"id", "result"}] * 4


def test_the_paraphrases_page(tmp_path):
    run_blocks(page("paraphrases"), tmp_path)


def test_every_command_and_setting_is_listed():
    assert [
        name for name, _ in commands(get_command(app)) if f"`{name}" not in page("commands")
    ] == []
    listed = set(re.findall(r"^\| `([\w-]+)`", page("settings"), re.M))
    known = {name.replace("_", "-") for name in flags.known_settings}
    assert listed <= known
    assert [name for name in known - listed if f"--{name}" not in page("grammar")] == []


def test_links_lead_somewhere():
    for source in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", source.read_text()):
            target = source.parent / path if path else source
            assert target.exists(), (source.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
                slugs = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
                assert anchor in slugs, (source.name, path, anchor)
