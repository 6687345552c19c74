import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

from streamer import EngineSettings, Store
from streamer.errors import InputError
from streamer.models.encoder import MINILM
from streamer.models.entailment import DEBERTA
from tests.corpus import sentences
from tests.service import empty_cache, run, run_json
from tests.sharing import free_port

PHRASES = "we must cut taxes now", "we have to reduce taxes"  # Short ones need no encoder.


class Mirror(BaseHTTPRequestHandler):
    """Serves the files of a folder as the hub does, at the encoder's revision alone."""

    def do_HEAD(self):
        name = self.path.removeprefix(f"/{MINILM.name}/resolve/{MINILM.revision}/")
        if name not in MINILM.checksums:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("X-Repo-Commit", MINILM.revision)
        self.send_header("ETag", MINILM.checksums[name])
        self.send_header("Content-Length", (self.server.folder / name).stat().st_size)
        self.end_headers()
        return name

    def do_GET(self):
        if name := self.do_HEAD():
            self.server.sent.append(name)
            self.wfile.write((self.server.folder / name).read_bytes())


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(MINILM.locate(), tmp_path / "copy")


@pytest.fixture
def mirror(copy, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.folder, server.sent = copy, []
        address = f"http://127.0.0.1:{server.server_port}"
        server.env = empty_cache(tmp_path) | {"HF_ENDPOINT": address, "HF_HUB_OFFLINE": "0"}
        large = DEBERTA.locate()  # It is fetched as the encoder is, so it is not served again.
        cache = Path(server.env["XDG_CACHE_HOME"], "streamer")
        cache.mkdir(parents=True, exist_ok=True)
        (cache / large.name).symlink_to(large)
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_fetching_twice_at_once_downloads_once_and_is_enough_without_a_network(mirror, tmp_path):
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(lambda _: run_json("models", "fetch", env=mirror.env), "ab")
    assert (first, sorted(mirror.sent)) == (second, sorted(MINILM.checksums))
    assert Path(first["encoder"]).is_relative_to(mirror.env["XDG_CACHE_HOME"])
    assert "DeBERTa" in first["entailment"]
    assert "en_core_web_sm" in first["pipeline"]
    offline = mirror.env | {"HF_HUB_OFFLINE": "1"}
    found = run_json("similar", *PHRASES, env=offline, cwd=tmp_path)
    assert found["score"] == Store().similarity(*PHRASES).score


def test_a_damaged_file_in_the_cache_is_fetched_again(mirror):
    cached = Path(run_json("models", "fetch", env=mirror.env)["encoder"], "tokenizer.json")
    cached.write_text("{}")
    run_json("models", "fetch", env=mirror.env)
    assert cached.read_bytes() == (mirror.folder / "tokenizer.json").read_bytes()


def test_a_download_with_another_checksum_is_refused(mirror):
    (mirror.folder / "tokenizer.json").write_text("{}")
    done = run("models", "fetch", env=mirror.env)
    assert done.returncode == 1
    assert "tokenizer.json has the wrong checksum" in done.stderr


def test_a_named_folder_needs_no_network(copy, tmp_path):
    found = run_json(
        "similar", *PHRASES, "--encoder", copy, env=empty_cache(tmp_path), cwd=tmp_path
    )
    assert found["score"] == Store().similarity(*PHRASES).score


def test_a_named_folder_with_other_files_is_refused(copy):
    store = Store(engine=EngineSettings(encoder=copy))
    (copy / "tokenizer.json").write_text("{}")
    with pytest.raises(InputError, match=r"tokenizer\.json has the wrong checksum"):
        store.similarity(*PHRASES)
    (copy / "tokenizer.json").unlink()
    with pytest.raises(InputError, match=r"tokenizer\.json is missing"):
        store.similarity(*PHRASES)


def test_a_hub_that_refuses_connections_gets_one_line_that_says_what_to_run(tmp_path):
    closed = {"HF_ENDPOINT": f"http://127.0.0.1:{free_port()}", "HF_HUB_OFFLINE": "0"}
    done = run("similar", *PHRASES, env=empty_cache(tmp_path) | closed, cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "`streamer models fetch`" in done.stderr


def test_without_a_network_only_blend_on_phrases_is_unavailable(tmp_path):
    options = {"env": empty_cache(tmp_path), "cwd": tmp_path}
    assert run_json("ingest", "-", "--syntax", input="\n".join(sentences(200)), **options)
    pair = {"op": "similarity", "a": "the people of our country", "b": "the people of our nation"}
    requests = [
        pair,
        *(pair | {"model": model} for model in ("ngram", "syntax", "ppmi")),
        {"op": "similarity", "a": "country", "b": "nation"},
        {"op": "rule", "rule": "our country -> our nation"},
    ]
    done = run("query", input="\n".join(map(json.dumps, requests)), **options)
    refused, *answered = map(json.loads, done.stdout.splitlines())
    assert refused["error"]["code"] == "unavailable"
    assert "`streamer models fetch`" in refused["error"]["message"]
    assert [each["result"]["score"] is not None for each in answered] == [True] * 5


def test_scoring_never_imports_torch_even_where_it_is_installed(tmp_path):
    for name in ("torch", "transformers"):
        (tmp_path / f"{name}.py").write_text(f"raise SystemExit('{name} was imported')")
    script = "from streamer import Store; Store().similarity('1', '2'); Store().rule('a -> b')"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_without_a_network_summarize_says_how_to_get_its_model_and_repair_works(tmp_path):
    requests = [
        {"op": "summarize", "documents": ["The dam broke."]},
        {"op": "repair", "translations": {"a": ["The dam broke."], "b": ["The dam broke."]}},
    ]
    lines = "\n".join(map(json.dumps, requests))
    done = run("query", input=lines, env=empty_cache(tmp_path), cwd=tmp_path)
    refused, answered = map(json.loads, done.stdout.splitlines())
    assert refused["error"]["code"] == "unavailable"
    assert "`streamer models fetch`" in refused["error"]["message"]
    assert "--entailment" in refused["error"]["message"]
    assert answered["result"]["text"] == "The dam broke."
