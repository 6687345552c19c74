"""Reads translations and documents from files."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from streamer.errors import InputError
from streamer.ingest.documents import read_texts
from streamer.repair.request import Translations
from streamer.settings import FileFormat, FileSettings
from streamer.text.files import read_lines


def name_files(files: Sequence[Path]) -> dict[str, Path]:
    """A translation is named after its file's stem, or by its path where stems are shared."""
    if len({file.resolve() for file in files}) < len(files):
        raise InputError("A file is given twice, which would count its votes twice.")
    by_stem = {file.stem: file for file in files}
    return by_stem if len(by_stem) == len(files) else {str(file): file for file in files}


def name_of(given: str, files: Mapping[str, Path]) -> str:
    """Of the translation with this path, name or file name; `given` itself if there is none."""
    by_path = [name for name, file in files.items() if file.resolve() == Path(given).resolve()]
    by_name = [name for name, file in files.items() if given in (name, file.name)]
    return [*by_path, *by_name, given][0]


def read_translations(files: Mapping[str, Path]) -> Translations:
    """A blank line is an empty translation, unless blank lines are all that unsettles the files."""
    lines = {name: [line.strip() for line in read_lines(file)] for name, file in files.items()}
    trimmed = {name: "\n".join(each).rstrip("\n").split("\n") for name, each in lines.items()}
    written = {name: list(filter(None, each)) for name, each in lines.items()}
    for reading in (trimmed, lines, written):
        if len({len(each) for each in reading.values() if any(each)}) <= 1:
            return reading
    return trimmed


def read_document(path: Path, *, paragraphs: bool) -> str | Translations:
    """A file is a text, and a folder holds the translations of one."""
    if not path.is_dir():
        settings = FileSettings(format=FileFormat.TEXT, paragraphs=paragraphs)
        return "\n".join(read_texts(path, read_lines(path), settings))
    files = [file for file in sorted(path.glob("[!.]*")) if file.is_file()]
    if not files:
        raise InputError(f"The folder {path} holds no translations.")
    return read_translations({file.name: file for file in files})
