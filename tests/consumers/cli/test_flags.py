import subprocess
import sys
import tomllib
from pathlib import Path
from typing import Annotated

import pytest
import typer
from typer.testing import CliRunner

from consumers.cli import main
from consumers.cli.flags import with_settings
from consumers.settings import ServiceSettings
from streamer.errors import InputError


@pytest.fixture
def configured(tmp_path):
    """What a command gets from a file of settings. Its `--store` is its own, as the demo's is."""

    def run(text):
        app, seen = typer.Typer(), []

        @app.command()
        @with_settings
        def command(settings: ServiceSettings, store: Annotated[str, typer.Option()] = ""):
            seen.extend([settings, store])

        (tmp_path / "settings.toml").write_text(text)
        arguments = ["--config", str(tmp_path / "settings.toml")]
        CliRunner().invoke(app, arguments, catch_exceptions=False)
        return seen

    return run


def test_the_file_takes_values_as_people_write_them(configured):
    settings, _ = configured(
        'brokers = ["a:1", "b:2"]\ngrammar = "~/rules.tsv"\nframes = ""\ntopic = ["x", "y"]\n'
        "tls = true\nsyntax = false\ndeadline = 2.5\n"
    )
    assert (settings.kafka.brokers, settings.consumer.topic) == ("a:1,b:2", ("x", "y"))
    assert (settings.engine.grammar, settings.engine.frames) == ((Path.home() / "rules.tsv",), None)
    assert settings.kafka.tls and not settings.ingest.syntax
    assert settings.http.deadline == 2.5


def test_the_file_does_not_fill_an_option_that_is_no_setting(configured):
    assert configured('store = "production"')[1] == ""


@pytest.mark.parametrize(
    ("text", "message"),
    [('[kafka]\nbrokers = "a:1"', r"section \[kafka\]"), ('host = ["a", "b"]', "one value")],
)
def test_an_unclear_setting_is_named(configured, text, message):
    with pytest.raises(InputError, match=message):
        configured(text)


def test_help_shows_only_what_a_command_takes():
    shown = CliRunner().invoke(main.app, ["similar", "--help"]).output
    assert "--url" in shown
    assert "--grammar" not in shown
    assert "<bool>" not in shown


def test_the_version_is_that_of_the_package():
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())["project"]
    shown = CliRunner().invoke(main.app, ["--version"])
    assert (shown.exit_code, shown.output) == (0, f"streamer {project['version']}\n")


def test_help_does_not_wait_for_slow_imports():
    command = [sys.executable, "-X", "importtime", "-m", "consumers", "--help"]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "typer" in imported
    assert not imported & {"numba", "numpy", "pydantic", "spacy"}
