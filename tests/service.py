"""Runs the real command and the real service, as a user would."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
from prometheus_client.parser import text_string_to_metric_families

from consumers.client import Client
from streamer import StreamerError
from streamer.text.pipeline import default_pipeline
from tests.sharing import TIMEOUT, free_port

STREAMER = [str(Path(sys.executable).with_name("streamer"))]
FAULTY = [sys.executable, "-m", "tests.faults"]


def run(*arguments, input=None, env=None, cwd=None, timeout=TIMEOUT):
    command = [*STREAMER, *map(str, arguments)]
    environment = os.environ | (env or {})
    options = {"capture_output": True, "text": True, "timeout": timeout}
    return subprocess.run(command, input=input, env=environment, cwd=cwd, **options)


def run_json(*arguments, **options):
    done = run(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def empty_cache(folder):
    """The variables of a machine without the hub, whose cache holds only the spaCy pipeline."""
    cache = folder / "cache" / "streamer"
    cache.mkdir(parents=True)
    if isinstance(pipeline := default_pipeline(), Path):
        (cache / pipeline.name).symlink_to(pipeline)
    return {"XDG_CACHE_HOME": str(cache.parent), "HF_HUB_OFFLINE": "1"}


def until(condition, seconds=TIMEOUT, explain=lambda: ""):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting. {explain()}"
        time.sleep(0.05)
    return value


def family(pid):
    """The ids of a process and of all that it has started."""
    found = [pid]
    for each in found:
        with suppress(OSError):
            for children in Path(f"/proc/{each}/task").glob("*/children"):
                found += map(int, children.read_text().split())
    return found


class Service:
    def __init__(self, folder, *options, env=None, command=STREAMER, port=None):
        self.folder, self.options, self.command = Path(folder), options, command
        self.env, self.port = env or {}, port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.client = Client(self.url, token=self.env.get("STREAMER_TOKEN"), timeout=TIMEOUT)
        self.http = httpx.Client(base_url=self.url, timeout=TIMEOUT)
        self.process = None
        self._log = self.folder.with_suffix(".log")

    @property
    def log(self):
        return self._log.read_text()

    @property
    def running(self):
        return self.process is not None and self.process.poll() is None

    def launch(self, *options):
        arguments = ["serve", "--store", self.folder, "--port", self.port, *self.options, *options]
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                [*self.command, *map(str, arguments)],
                stderr=log,
                env=os.environ | self.env,
                process_group=0,
            )
        return self

    def start(self, *options, probe="/readyz"):
        self.launch(*options)
        self.wait(lambda: self.answers(probe))
        return self

    def answers(self, path):
        with suppress(httpx.TransportError):
            return self.http.get(path).is_success

    def causes(self):
        """Why it is not ready."""
        return self.http.get("/readyz").json().get("causes", [])

    def wait(self, condition, seconds=TIMEOUT):
        def check():
            assert self.running, self.log[-3000:]
            return condition()

        return until(check, seconds, lambda: self.log[-3000:])

    def sentences(self):
        with suppress(StreamerError):
            return self.client.info().sentences

    def wait_for_sentences(self, count, seconds=TIMEOUT):
        self.wait(lambda: (self.sentences() or 0) >= count, seconds)

    def metric(self, name, **labels):
        """The sum over the samples with these labels; None if there are none."""
        families = text_string_to_metric_families(self.http.get("/metrics").text)
        samples = (sample for family in families for sample in family.samples)
        values = [s.value for s in samples if s.name == name and labels.items() <= s.labels.items()]
        return sum(values) if values else None

    def processes(self):
        return family(self.process.pid)

    def signal(self, number):
        """To all of its processes at once, as when a machine stops or freezes."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    def kill(self):
        if self.process:
            self.signal(signal.SIGKILL)
            self.process.wait()

    def stop(self):
        self.process.terminate()
        return self.process.wait(TIMEOUT)

    def failure(self):
        """Waits for it to stop by itself, and gives its last words."""
        assert self.process.wait(TIMEOUT) != 0
        return self.log[self.log.rindex("Error: ") :]
