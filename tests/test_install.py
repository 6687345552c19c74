"""An installed copy does the main job outside the checkout."""

import re
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.sharing import TIMEOUT
from training.manifest import shipped_models

ROOT = Path(__file__).parents[1]
UV = Path(sys.executable).with_name("uv")


@pytest.mark.installs
def test_a_wheel_runs_the_demo(tmp_path):
    def call(*command):
        done = subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True, timeout=TIMEOUT
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    call(UV, "build", "--wheel", "--out-dir", tmp_path, ROOT)
    [wheel] = tmp_path.glob("*.whl")
    shipped = {name for model in shipped_models().values() for name in model.files}
    assert shipped <= set(ZipFile(wheel).namelist())
    call(UV, "venv", "--python", sys.executable, "venv")
    call(UV, "pip", "install", "--python", "venv", "--constraint", ROOT / "constraints.txt", wheel)
    shown = call("venv/bin/streamer", "demo")
    assert re.search(r"No paraphrases of strat.*\d  SDI .*Congress voted on SDI", shown, re.S)
    assert "the american people: seen" in shown
    assert "like great britain" in shown
    assert re.search(
        r"--until 1866 -k 5\n(.*\n){1,5}.*(emancipation|insurgent|rebellion)", shown, re.I
    )
    assert re.search(r"\d want \(seen .*\n  gained like", shown)
    assert "after:  The government announced a new flood protection plan" in shown
    assert re.search(r'billion"\n0\.[01]\d+ \(blend\)', shown)
    assert "(blend): same meaning" in shown
    assert not list(tmp_path.glob("venv/lib/*/site-packages/torch"))
    call("venv/bin/python", "-c", "import consumers.web.serve")
    assert list(tmp_path.glob("venv/lib/*/site-packages/consumers/web/console/index.html"))
