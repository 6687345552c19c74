import os
import subprocess
import sys
from pathlib import Path

import pytest
from platformdirs import user_cache_path

from storage import caches
from storage.errors import StreamerError
from streamer.text.pipeline import default_pipeline

PROGRAM = """
from storage.arrays import mix
from storage.caches import cache_path
from streamer.text.pipeline import default_pipeline

mix(1, 2)
cache_path("new").touch()
print(default_pipeline())
"""


def test_a_read_only_install_and_home_use_what_is_cached_and_write_elsewhere(tmp_path):
    pipeline, install = default_pipeline(), Path(caches.__file__).parent
    mounted = (
        'for each in "$0" "$1"; do mount --bind -o ro "$each" "$each" || exit; done; shift; "$@"'
    )
    command = (
        "unshare",
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        mounted,
        install,
        user_cache_path(),
    )
    done = subprocess.run(
        [*command, sys.executable, "-c", PROGRAM],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.stdout.strip() == str(pipeline), done.stderr
    [private] = tmp_path.iterdir()
    assert {path.name for path in private.iterdir()} == {"kernels", "new"}


def test_a_temporary_cache_that_others_can_write_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(caches, "gettempdir", lambda: tmp_path)
    caches.temporary_cache().chmod(0o777)
    with pytest.raises(StreamerError, match="Other users can write"):
        caches.temporary_cache()
