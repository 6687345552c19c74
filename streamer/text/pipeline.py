"""Finds a spaCy pipeline, and fetches the default one on first need."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from storage.caches import cache_path
from streamer.errors import UnavailableError

log = logging.getLogger(__name__)

NAME, VERSION = "en_core_web_sm", "3.8.0"
_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"


def default_pipeline() -> str | Path:
    """Returns what `spacy.load` needs: the installed package's name, or a cached copy's folder."""
    if find_spec(NAME):
        return NAME
    folder = cache_path(f"{NAME}-{VERSION}")
    if not folder.exists():
        log.info("Fetching the spaCy pipeline %s (13 MB) into %s", NAME, folder.parent)
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            with ThreadPoolExecutor(1) as thread:  # In Jupyter, this thread has a loop running.
                thread.submit(asyncio.run, _fetch(folder)).result()
        except Exception as error:  # rattler's errors have no common base class.
            raise UnavailableError(
                f"Could not fetch the spaCy pipeline {NAME} ({error}). "
                "Run `streamer models fetch` where there is a network, and name a copy of its "
                "folder with --pipeline."
            ) from error
    return folder


async def _fetch(folder: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    spec = f"spacy-model-{NAME} =={VERSION}"
    [records] = await Gateway().query(["conda-forge"], ["noarch"], [spec], recursive=False)
    [record] = [record for record in records if record.sha256 == bytes.fromhex(_SHA256)]
    with TemporaryDirectory(dir=folder.parent) as scratch:
        await download_and_extract(Client(), record.url, Path(scratch), record.sha256)
        with suppress(OSError):  # Another process may have fetched it first.
            Path(scratch, "site-packages", NAME, folder.name).rename(folder)
