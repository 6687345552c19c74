"""Reads the records of Avro and Parquet files, and the files inside archives."""

import tarfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedReader
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZipFile

from streamer.ingest.reading.records import RecordReader
from streamer.ingest.reading.schemas import is_framed

RecordsOf = Callable[[BufferedReader, RecordReader], Iterator[object]]
MembersOf = Callable[[IO[bytes]], Iterator[tuple[str, IO[bytes]]]]

_TAR_MARK = slice(257, 262)
HEAD_BYTES = 512
# These start PDF, RTF, JPEG and old Office files.
_OTHER_STARTS = (b"%PDF-", b"{\\rtf", b"\xff\xd8\xff", b"\xd0\xcf\x11\xe0")
# Office and OpenDocument files are zip archives with one of these members.
_DOCUMENT_MEMBERS = {"[Content_Types].xml", "META-INF/manifest.xml"}
OTHER_FORMAT = "documents, workbooks and images are not read. Save its text as CSV or plain text."


def is_other_format(head: bytes) -> bool:
    return head.startswith(_OTHER_STARTS)


def binary_reader(head: bytes, reader: RecordReader) -> RecordsOf | None:
    """Returns the function that reads a file which starts with these bytes, if it is binary."""
    if head.startswith(b"Obj\x01"):
        return _read_avro
    if head.startswith(b"PAR1\x15"):
        return _read_parquet
    if reader.settings.schema_registry and is_framed(head, reader.settings.encoding):
        return _read_frames
    return None


def archive_reader(head: bytes) -> MembersOf | None:
    if head.startswith(b"PK\x03\x04"):
        return _zip_members
    return _tar_members if head[_TAR_MARK] == b"ustar" and b"\0" in head else None


@contextmanager
def seekable_copy(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    with TemporaryFile() as copy:
        copyfileobj(stream, copy)
        copy.seek(0)
        yield copy


def _read_avro(stream: BufferedReader, reader: RecordReader) -> Iterator[object]:
    import fastavro

    yield from fastavro.reader(stream)


def _read_parquet(stream: BufferedReader, reader: RecordReader) -> Iterator[object]:
    from pyarrow.parquet import ParquetFile

    with seekable_copy(stream) as file:
        for batch in ParquetFile(file).iter_batches(1_000):
            yield from batch.to_pylist()


def _read_frames(stream: BufferedReader, reader: RecordReader) -> Iterator[object]:
    """Reads messages that were saved one after another, with or without a line feed between."""
    while first := stream.peek(1)[:1]:
        if first == b"\n":
            stream.read(1)
        else:
            yield reader.registry.read(stream)


def _zip_members(stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with seekable_copy(stream) as file, ZipFile(file) as archive:
        if _DOCUMENT_MEMBERS.intersection(archive.namelist()):
            raise ValueError(OTHER_FORMAT.removesuffix("."))
        for entry in archive.infolist():
            if not entry.is_dir():
                with archive.open(entry) as member:
                    yield entry.filename, member


def _tar_members(stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for entry in archive:
            if entry.isfile() and (member := archive.extractfile(entry)):
                yield entry.name, member
