"""Gathers the rules that `compress` may apply, from the user's files and the built-in grammar."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from streamer.rules.grammar.packed import PackedGrammar
from streamer.rules.grammar.paraphrase import Origin, Paraphrase
from streamer.text.tokens import Phrase

DEFAULT_GRAMMAR = Path(__file__).with_name("default.ppdb.gz")
CONCISION_GRAMMAR = Path(__file__).with_name("concision.ppdb.gz")


@dataclass(frozen=True)
class Grammar:
    files: tuple[PackedGrammar, ...] = ()

    @classmethod
    def open(cls, paths: Iterable[Path] = (), *, default: bool = True) -> "Grammar":
        files = [PackedGrammar(path, Origin.PIVOTED) for path in paths]
        if default:
            files.append(PackedGrammar(DEFAULT_GRAMMAR, Origin.DEFAULT))
            files.append(PackedGrammar(CONCISION_GRAMMAR, Origin.CONCISION))
        return cls(tuple(files))

    def rules_for(self, tokens: Phrase) -> list[Paraphrase]:
        """Finds the rules whose source occurs in the tokens. A gap matches one token or more."""
        return [paraphrase for file in self.files for paraphrase in file.rules_for(tokens)]
