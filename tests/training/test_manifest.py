import re
import tomllib
from dataclasses import astuple
from importlib.util import find_spec

import pytest

from training.manifest import ROOT, data_sets, shipped_models

PACKAGES = ("consumers", "storage", "streamer")
MODEL_SUFFIXES = {".gz", ".json", ".npy", ".npz", ".onnx", ".safetensors", ".tsv", ".txt", ".xz"}
# A data file's name, or the start of one, as code and docs write it.
DATA_FILE = re.compile(
    r"(?:\"|\$DATA/)((?:bitext|clusters|compression|corpus|genres|grammar|multi-mt|similarity)"
    r"/[\w.-]+)"
)


@pytest.mark.parametrize("name", data_sets())
def test_a_data_set_is_fully_described(name):
    data_set = data_sets()[name]
    assert all(astuple(data_set)[:5])
    assert re.match("https?://", data_set.address)
    assert all(re.fullmatch("[0-9a-f]{64}", checksum) for checksum in data_set.files.values())
    assert set(data_set.models) <= set(shipped_models())


@pytest.mark.parametrize("name", shipped_models())
def test_a_model_has_data_a_documented_command_and_prompts_for_its_labels(name):
    model, trainer = shipped_models()[name], find_spec(f"training.{name}")
    assert any(name in each.models for each in data_sets().values())
    assert trainer.submodule_search_locations is None or find_spec(f"training.{name}.__main__")
    assert f"`python -m training.{name} " in (ROOT / "docs/training.md").read_text()
    assert bool(model.labels) == bool(model.prompts)
    assert [each for each in model.labels + model.prompts if not (ROOT / each).is_file()] == []


def test_every_shipped_model_file_has_one_trainer():
    paths = (path for package in PACKAGES for path in (ROOT / package).rglob("*"))
    shipped = [path.relative_to(ROOT).as_posix() for path in paths if path.suffix in MODEL_SUFFIXES]
    listed = [name for model in shipped_models().values() for name in model.files]
    assert sorted(shipped) == sorted(listed)


def test_every_data_file_that_code_or_docs_name_is_listed():
    sources = [
        *ROOT.glob("benchmarks/*.py"),
        *ROOT.glob("training/**/*.py"),
        *ROOT.glob("docs/**/*.md"),
    ]
    named = {name for path in sources for name in DATA_FILE.findall(path.read_text())}
    listed = [name for each in data_sets().values() for name in each.files]
    assert "multi-mt/wmt09.de-en.jsonl.xz" in named
    assert [name for name in named if not any(each.startswith(name) for each in listed)] == []


def test_the_package_carries_every_licence_file():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    carried = {ROOT / name for name in project["license-files"]}
    present = {path for package in PACKAGES for path in (ROOT / package).rglob("*LICENSE*")}
    assert present
    assert present <= carried


def test_the_runtime_imports_no_training_code():
    sources = (path for package in PACKAGES for path in (ROOT / package).rglob("*.py"))
    importing = re.compile(r"^\s*(from|import) (training|benchmarks)\b", re.M)
    assert [path for path in sources if importing.search(path.read_text())] == []
