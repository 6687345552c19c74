"""Runs the examples of a Markdown page in one shell, and checks the output that the page shows.

Fenced blocks run in order, and must succeed. Indented blocks never run.

- `sh` and `python`: the output is not checked.
- `console`: each `$ ` line runs, and the lines below it must be its standard output. `...` stands
  for any text, spacing is ignored, and a decimal may be a little off, as on another processor.
- `pycon`: doctest checks it. Each Python block has a process of its own, so it needs its imports.
"""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from math import isclose
from pathlib import Path

from tests.sharing import TIMEOUT

_DECIMAL = r"(\d+\.\d+)"
_INTERPRETERS = {"python": "python -", "pycon": "python -m doctest -o ELLIPSIS /dev/stdin >&2"}


@dataclass(frozen=True)
class Example:
    command: str
    shown: str | None = None


def blocks(page):
    """Returns the language and the text of each fenced block."""
    return re.findall(r"^```(\w+)\n(.*?)^```", page, re.S | re.M)


def examples(page):
    found = []
    for language, text in blocks(page):
        if language == "sh":
            found.append(Example(text))
        elif language in _INTERPRETERS:
            found.append(Example(f"{_INTERPRETERS[language]} <<'PYTHON'\n{text}PYTHON"))
        elif language == "console":
            for step in re.split(r"^\$ ", text, flags=re.M)[1:]:
                found.append(Example(*re.split(r"(?<!\\)\n", step, maxsplit=1)))
    return found


def matches(shown, output):
    parts = re.split(_DECIMAL, " ".join(shown.split()))
    texts = [".*".join(map(re.escape, re.split(r" ?\.\.\. ?", text))) for text in parts[::2]]
    found = re.fullmatch(_DECIMAL.join(texts), " ".join(output.split()))
    return bool(found) and all(
        isclose(float(wanted), float(got), rel_tol=0.03, abs_tol=0.03)
        for wanted, got in zip(parts[1::2], found.groups(), strict=True)
    )


def run_examples(page, folder, **variables):
    """Runs a page's examples in the folder, and fails with each output that is not as shown."""
    steps, log = examples(page), folder / ".log"
    script = "".join(f"{{ {step.command}\n}} > .output-{n}\n" for n, step in enumerate(steps))
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    with log.open("w") as errors:
        shell = subprocess.Popen(
            ["bash", "-exo", "pipefail", "-c", script],
            cwd=folder,
            env=os.environ | variables | {"PATH": path, "COLUMNS": "100"},
            stdin=subprocess.DEVNULL,
            stderr=errors,
            process_group=0,
        )
    try:
        assert shell.wait(TIMEOUT) == 0, log.read_text()[-3000:]
    finally:
        with suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)
    outputs = [(folder / f".output-{n}").read_text() for n in range(len(steps))]
    wrong = [
        f"$ {step.command}\n{output}"
        for step, output in zip(steps, outputs, strict=True)
        if step.shown is not None and not matches(step.shown, output)
    ]
    assert not wrong, "The page does not show these outputs:\n" + "".join(wrong)
