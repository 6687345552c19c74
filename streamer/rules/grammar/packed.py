"""Indexes a grammar file's rules by their sources in SQLite, so that it need not fit in memory."""

import json
import logging
import os
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import lru_cache
from hashlib import blake2b
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from storage.caches import cache_path
from streamer.errors import InputError, UnavailableError
from streamer.rules.files import read_rules
from streamer.rules.grammar.paraphrase import Origin, Paraphrase, Probabilities
from streamer.rules.lines import BARS, parse_line, spell_target, split_fields
from streamer.rules.rule import Gap, Rule
from streamer.text.tokens import TOKENIZER, Phrase

log = logging.getLogger(__name__)

_FORMAT = 2
_LARGEST_UNPACKED_BYTES = 1 << 18
_MAPPED_BYTES = 1 << 25  # This holds the built-in grammar.

# A pattern is a source with each symbol followed by a space. No token has a capital.
_GAP = "X "
_ONLY_SCORES = re.compile(r"(?:sim_\S+(?:\s+|$))*")
_NOT_PARAPHRASES = {"Exclusion", "Independent", "OtherRelated"}
_COLUMNS = "pattern, line, forward, backward, lexical_forward, lexical_backward, rarity"


class PackedGrammar:
    def __init__(self, path: Path, origin: Origin) -> None:
        """A small file is indexed in memory. A large one is packed once, in the user's cache."""
        self._origin = origin
        if path.is_file() and path.stat().st_size > _LARGEST_UNPACKED_BYTES:
            address = f"{pack(path).as_uri()}?immutable=1"
            self._index = sqlite3.connect(address, uri=True, check_same_thread=False)
            self._index.execute(f"PRAGMA mmap_size = {_MAPPED_BYTES}")
        else:
            self._index = sqlite3.connect(":memory:", check_same_thread=False)
            _fill(self._index, read_rules(path))

    def rules_for(self, tokens: Phrase) -> Iterator[Paraphrase]:
        for _, *fields in self._select(_COLUMNS, "rules", self._patterns_in(tokens)):
            yield _paraphrase(self._origin, *fields)

    def _patterns_in(self, tokens: Phrase) -> list[str]:
        """Finds the beginnings of rule sources that occur in the tokens, one symbol at a time.

        A set of positions in the tokens is held as the bits of an integer.
        """
        places: dict[str, int] = {}
        for at, token in enumerate(tokens):
            places[f"{token} "] = places.get(f"{token} ", 0) | 1 << at
        anywhere = (1 << len(tokens)) - 1
        found: list[str] = []
        next_places = {"": anywhere}
        while next_places:
            longer = {}
            for pattern, starts in next_places.items():
                if starts & anywhere:
                    longer[pattern + _GAP] = -(starts & -starts) << 1
                    for word, where in places.items():
                        if starts & where:
                            longer[pattern + word] = (starts & where) << 1
            known = [pattern for (pattern,) in self._select("pattern", "beginnings", longer)]
            next_places = {pattern: longer[pattern] for pattern in known}
            found += known
        return found

    def _select(self, columns: str, table: str, patterns: Iterable[str]) -> sqlite3.Cursor:
        query = f"SELECT {columns} FROM json_each(?) CROSS JOIN {table} ON pattern = value"
        return self._index.execute(query, [json.dumps(list(patterns))])


@lru_cache(1 << 12)
def _paraphrase(origin: Origin, line: str, *probabilities: float | None) -> Paraphrase:
    rule = parse_line(line)
    if rule.features:
        return Paraphrase(rule, origin, Probabilities(*probabilities))
    return Paraphrase(rule, Origin.OWN, spelling=spell_target(rule))


def pack(path: Path) -> Path:
    """Returns the path of the file's cached index, which is rebuilt if the file has changed."""
    if not path.is_file():
        raise InputError(f"There is no file {path} to pack.")
    status = path.stat()
    name = _digest(os.fsencode(path.resolve()))
    version = _digest(_FORMAT, TOKENIZER, status.st_size, status.st_mtime_ns)
    packed = cache_path(f"grammars/{name}-{version}.sqlite")
    folder = packed.parent
    if packed.exists():
        return packed
    log.info("Packing %s into %s, which is done once", path, folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder) as scratch:
            with closing(sqlite3.connect(Path(scratch, packed.name))) as index:
                _fill(index, read_rules(path))
            Path(scratch, packed.name).replace(packed)
        for stale in set(folder.glob(f"{name}-*.sqlite")) - {packed}:
            stale.unlink(missing_ok=True)
    except (OSError, sqlite3.Error) as error:
        raise UnavailableError(
            f"Cannot pack {path} into {folder} ({error}). XDG_CACHE_HOME names another place."
        ) from None
    return packed


def _digest(*parts: object) -> str:
    return blake2b(repr(parts).encode(), digest_size=8).hexdigest()


def _fill(index: sqlite3.Connection, rules: Iterable[Rule]) -> None:
    index.executescript(f"""
        PRAGMA journal_mode = OFF;
        PRAGMA cache_size = -131072;
        CREATE TABLE rules (pattern TEXT, {_COLUMNS.removeprefix("pattern, ")});
        CREATE TABLE beginnings (pattern TEXT PRIMARY KEY) WITHOUT ROWID;
    """)
    with index:
        rows = (_row(rule) for rule in rules if _is_useful(rule))
        index.executemany("INSERT INTO rules VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        index.execute("CREATE INDEX by_pattern ON rules (pattern)")
        patterns = index.execute("SELECT DISTINCT pattern FROM rules ORDER BY pattern")
        index.executemany("INSERT OR IGNORE INTO beginnings VALUES (?)", _beginnings(patterns))


def _is_useful(rule: Rule) -> bool:
    """Whether a rule is a paraphrase. PPDB also lists identical sides, and unrelated ones."""
    return rule.source != rule.target and rule.entailment not in _NOT_PARAPHRASES


def _row(rule: Rule) -> tuple[object, ...]:
    pattern = "".join([_GAP if isinstance(each, Gap) else f"{each} " for each in rule.source])
    fields = split_fields(rule.line)
    # Features are nine tenths of a PPDB line, so a marker replaces them. A rule whose only features
    # are `sim_` scores gets no marker, and so still counts as the user's own.
    fields[3] = "" if _ONLY_SCORES.fullmatch(rule.features) else "packed"
    known = Probabilities.of(rule.features)
    return (
        pattern,
        f" {BARS} ".join(fields),
        known.forward,
        known.backward,
        known.lexical_forward,
        known.lexical_backward,
        known.rarity,
    )


def _beginnings(sorted_patterns: Iterable[tuple[str]]) -> Iterator[tuple[str]]:
    previous = ""
    for (pattern,) in sorted_patterns:
        for beginning in accumulate(f"{symbol} " for symbol in pattern.split(" ")[:-1]):
            if not previous.startswith(beginning):
                yield (beginning,)
        previous = pattern
