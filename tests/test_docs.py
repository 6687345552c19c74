"""The docs' examples give the output shown, their reference is fresh, and their links work."""

import json
import re
import shutil
from pathlib import Path

import pytest

from docs.generate import fresh_pages
from tests.examples import blocks, examples, matches, run_examples
from tests.service import run
from tests.sharing import free_port, locked

ROOT = Path(__file__).parents[1]
PAGES = {
    path: path.read_text() for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
}
BROKER = "127.0.0.1:9092"


def pages(*, with_kafka):
    return [
        pytest.param(text, id=path.stem)
        for path, text in PAGES.items()
        if (steps := examples(text)) and any(BROKER in each.command for each in steps) == with_kafka
    ]


def demo_store(shared_folder):
    """The store that several pages start from. It is made once for all workers."""
    folder, draft = shared_folder / "demo", shared_folder / "demo-draft"
    with locked(shared_folder / "demo.lock"):
        if not folder.exists():
            done = run("demo", "--store", draft)
            assert done.returncode == 0, done.stderr
            draft.rename(folder)
    return folder


@pytest.mark.parametrize("page", pages(with_kafka=False))
def test_examples(page, shared_folder, tmp_path):
    if "streamer demo --store speeches" in page:
        shutil.copytree(demo_store(shared_folder), tmp_path / "speeches")
    run_examples(page, tmp_path)


@pytest.mark.parametrize("page", pages(with_kafka=True))
def test_examples_with_kafka(page, topics, tmp_path):
    port = str(free_port())
    page = page.replace(BROKER, topics.address).replace(":8000", f":{port}")
    run_examples(page, tmp_path, STREAMER_PORT=port, STREAMER_TOPIC_PREFIX=topics.prefix)


def test_the_sample_requests_are_answered(speeches_store):
    page = PAGES[ROOT / "docs/reference/requests.md"]
    requests = "".join(text for language, text in blocks(page) if language == "json")
    replies = run("query", "--store", speeches_store, input=requests).stdout.splitlines()
    assert len(replies) == len(requests.splitlines()) > 0
    assert [reply for reply in replies if "error" in json.loads(reply)] == []


@pytest.mark.parametrize(
    ("shown", "output", "is_match"),
    [
        ("0.95  same\n", "0.941 same \n", True),
        ("0.95 same", "0.85 same", False),
        ("seen 3 times", "seen 4 times", False),
        ("first\n...\nlast", "first\nmore\nlast\n", True),
        ("first", "first\nmore\n", False),
    ],
)
def test_shown_output_is_compared_closely(shown, output, is_match):
    assert matches(shown, output) == is_match


@pytest.mark.parametrize(
    "block", ["console\n$ echo one\ntwo", "sh\nfalse\ntrue", "python\n1 / 0", "pycon\n>>> 1\n2"]
)
def test_a_wrong_example_fails(block, tmp_path):
    with pytest.raises(AssertionError):
        run_examples(f"```{block}\n```\n", tmp_path)


def test_the_reference_is_fresh():
    stale = [path.name for path, text in fresh_pages().items() if text != PAGES[path]]
    assert not stale, "Run `python -m docs.generate`."


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text().lower(), re.M)
    return [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def test_links_lead_somewhere():
    broken = []
    for source, text in PAGES.items():
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = source.parent / path if path else source
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{source.name}: {path}#{anchor}")
    assert not broken, "\n".join(broken)


def test_the_pages_that_code_names_exist():
    folders = ("consumers", "storage", "streamer", "training", "benchmarks")
    sources = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    sources += [*ROOT.glob("deploy/**/*.y*ml"), ROOT / "pyproject.toml"]
    named = {name for path in sources for name in re.findall(r"docs/[\w/-]+\.md", path.read_text())}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []
