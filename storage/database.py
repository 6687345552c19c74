"""Wraps RocksDB as a map from bytes to bytes, with atomic and durable writes."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import rocksdict

from storage.caches import is_writable
from storage.errors import DamagedStoreError, StoreError, StreamerError

_CONFIG = "rocksdict-config.json"
_RECENT_BYTES, _ENTRY_BYTES = 64 << 20, 150


@contextmanager
def store_errors(folder: Path) -> Iterator[None]:
    """Turns disk errors and rocksdict's bare exceptions into errors that name the store."""
    try:
        yield
    except StreamerError:
        raise
    except Exception as error:
        if type(error) is not Exception and not isinstance(error, OSError):
            raise
        if "Corruption" in str(error):
            raise DamagedStoreError(f"The store in {folder} is damaged: {error}") from error
        raise StoreError(f"Cannot use the store in {folder}: {error}") from error


class Database:
    def __init__(self, path: Path, *, create: bool = False, follow_in: Path | None = None) -> None:
        """Opens RocksDB to write or, given a log folder in `follow_in`, to read beside a writer."""
        self._path, self._mirror = path, None
        self._recent: dict[bytes, bytes] = {}
        self._recent_bytes = 0
        access = rocksdict.AccessType.read_write()
        with store_errors(path.parent):
            if (
                follow_in
                and path.is_dir()
                and not all(map(is_writable, (path / _CONFIG, follow_in)))
            ):
                # rocksdict writes in any folder that it opens, so it gets a folder of links.
                self._mirror = TemporaryDirectory(prefix="streamer-")
                self._link_files()
                path, follow_in = Path(self._mirror.name), Path(self._mirror.name, follow_in.name)
            if follow_in:
                access = rocksdict.AccessType.secondary(str(follow_in))
            self._db = _open(path, access, create=create)

    def get(self, keys: list[bytes]) -> list[bytes | None]:
        with store_errors(self._path.parent):
            return cast(list[bytes | None], self._db.get(keys))  # type: ignore[arg-type]

    def get_to_update(self, keys: list[bytes]) -> list[bytes | None]:
        """Reads values from memory if they were written lately, as frequent phrases' were."""
        recent = self._recent
        others = iter(self.get([key for key in keys if key not in recent]))
        return [recent[key] if key in recent else next(others) for key in keys]

    def scan(self, prefix: bytes) -> Iterator[tuple[bytes, bytes]]:
        """Yields the entries whose keys start with the prefix, with the prefix removed."""
        with store_errors(self._path.parent):
            cursor = self._db.iter()
            cursor.seek(prefix)
            while cursor.valid() and (key := cursor.key()).startswith(prefix):
                yield key[len(prefix) :], cursor.value()
                cursor.next()
            cursor.status()

    def write(self, entries: Iterable[tuple[bytes, bytes | None]]) -> None:
        """Writes all the entries or none, straight to a table file that is synced to disk.

        A value of None deletes its key. A write-ahead log would write each byte twice, and make
        each reader replay it.
        """
        batch = rocksdict.WriteBatch(raw_mode=True)
        recent, size, self._recent = self._recent, self._recent_bytes, {}  # A failure drops them.
        for key, value in entries:
            if value is None:
                batch.delete(key)
                recent.pop(key, None)
                continue
            batch.put(key, value)
            if key not in recent and (size := size + len(value) + _ENTRY_BYTES) > _RECENT_BYTES:
                recent, size = {}, 0
            recent[key] = value
        unlogged = rocksdict.WriteOptions()
        unlogged.disable_wal = True  # type: ignore[assignment,method-assign]
        with store_errors(self._path.parent):
            self._db.write(batch, unlogged)
            self._db.flush(wait=True)
        self._recent, self._recent_bytes = recent, size

    def catch_up(self) -> None:
        with store_errors(self._path.parent):
            self._link_files()
            self._db.try_catch_up_with_primary()

    def compact(self) -> None:
        with store_errors(self._path.parent):
            self._db.compact_range(None, None)

    def purge(self) -> None:
        """Rewrites every file that may hold a deleted key, or an earlier value."""
        everything = rocksdict.CompactOptions()
        everything.set_bottommost_level_compaction(rocksdict.BottommostLevelCompaction.force())
        with store_errors(self._path.parent):
            self._db.compact_range(None, None, everything)
            # RocksDB's manifest and log name old files' first and last keys, until it reopens.
            self._db.close()
            self._db = _open(self._path, rocksdict.AccessType.read_write(), create=False)
            for log in self._path.glob("LOG.old.*"):
                log.unlink()

    def close(self) -> None:
        # rocksdict flushes on closing, which a secondary refuses. Nothing is ever left to flush.
        with suppress(Exception):
            self._db.close()
        if self._mirror:
            self._mirror.cleanup()

    def _link_files(self) -> None:
        if self._mirror:
            for file in self._path.absolute().iterdir():
                link = Path(self._mirror.name, file.name)
                if file.name != _CONFIG and not link.is_symlink():
                    link.symlink_to(file)


def _open(path: Path, access: rocksdict.AccessType, *, create: bool) -> rocksdict.Rdict:
    options = _options(create)
    # Unless the family is named, the options saved in the folder win, and they lack the filter.
    return rocksdict.Rdict(str(path), options, {"default": options}, access_type=access)


def _options(create: bool) -> rocksdict.Options:
    table = rocksdict.BlockBasedOptions()
    table.set_bloom_filter(10, False)
    table.set_block_cache(rocksdict.Cache(8 << 20))
    options = rocksdict.Options(raw_mode=True)
    options.set_block_based_table_factory(table)
    options.create_if_missing(create)
    # Random sums do not compress.
    options.set_compression_type(rocksdict.DBCompressionType.none())
    # A live stream makes several files a second, and each compaction rewrites all accumulators.
    options.set_level_zero_file_num_compaction_trigger(16)
    options.set_level_zero_slowdown_writes_trigger(48)
    options.set_level_zero_stop_writes_trigger(64)
    options.set_max_open_files(-1)  # A reader must keep open the files that the writer deletes.
    options.set_max_log_file_size(1 << 18)
    options.set_keep_log_file_num(2)
    options.set_max_manifest_file_size(4 << 20)
    options.set_manifest_preallocation_size(1 << 16)
    return options
