"""Ingests the standard corpus, with times and sources, unless an earlier run has."""

import shutil
from itertools import islice

from benchmarks.time_and_source import dated_lines
from storage.reader import Reader
from storage.state import exists
from streamer import Store
from streamer.similarity.preparation import prepare_for_requests
from streamer.similarity.snapshot import FILE


def whole(data, work):
    folder = ingested(data, work / "dated")
    with Reader(folder) as reader:
        prepare_for_requests(reader, index=True)
    return folder


def thirds(data, of_whole):
    """Splits the text over three stores, which start with the index of the whole."""
    folders = [ingested(data, of_whole.with_name(f"third-{at}"), at, 3) for at in range(3)]
    for folder in folders:
        shutil.copy(of_whole / FILE, folder)
    return folders


def ingested(data, folder, first=0, step=1):
    if not exists(folder):
        draft = folder.with_suffix(".draft")
        shutil.rmtree(draft, ignore_errors=True)
        with Store(draft) as store:
            lines = islice(dated_lines(data), first, None, step)
            store.add({"text": text, "time": time, "source": name} for text, time, name in lines)
        draft.rename(folder)
    return folder
