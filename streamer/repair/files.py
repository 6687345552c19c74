"""Reads translations and documents from files."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from streamer.errors import InputError
from streamer.ingest.reading.passages import join_paragraphs
from streamer.repair.request import Translations
from streamer.text.files import read_lines


def refuse_repeats(files: Sequence[Path]) -> None:
    for file, count in Counter(file.resolve() for file in files).items():
        if count > 1:
            raise InputError(f"{file.name} is given twice, which would count its votes twice.")


def name_files(files: Sequence[Path]) -> dict[str, Path]:
    """Names each translation after its file's stem, or by its path if any stems are the same."""
    refuse_repeats(files)
    by_stem = {file.stem: file for file in files}
    return by_stem if len(by_stem) == len(files) else {str(file): file for file in files}


def name_of(given: str, files: Mapping[str, Path]) -> str:
    """Returns the name of the translation that a path, name or file name means, or else `given`."""
    by_path = [name for name, file in files.items() if file.resolve() == Path(given).resolve()]
    by_name = [name for name, file in files.items() if given in (name, file.name)]
    return [*by_path, *by_name, given][0]


def read_translations(files: Mapping[str, Path]) -> Translations:
    """Reads files that hold the same sentences, one on each line."""
    return {name: [line.strip() for line in read_lines(file)] for name, file in files.items()}


def read_document(path: Path, *, paragraphs: bool) -> str | Translations:
    """Reads a file as one text, or the files in a folder as translations of one text."""
    if not path.is_dir():
        text = "".join(read_lines(path))
        lines = (join_paragraphs(text) if paragraphs else text).split("\n")
        return "\n".join(filter(None, map(str.strip, lines)))
    files = [file for file in sorted(path.glob("[!.]*")) if file.is_file()]
    if not files:
        raise InputError(f"The folder {path} holds no translations.")
    return read_translations({file.name: file for file in files})
