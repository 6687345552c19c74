"""Aligns the words of a parallel corpus with eflomal in both directions, and merges the results."""

from collections.abc import Iterable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from subprocess import CalledProcessError
from tempfile import TemporaryDirectory

from streamer.errors import UnavailableError

Links = set[tuple[int, int]]

_NEIGHBORS = [(-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)]


def require_aligner() -> None:
    if not find_spec("eflomal"):
        raise UnavailableError(
            "Aligning words needs eflomal. In the project's folder: pip install '.[align]'"
        )


def align_words(
    sources: Iterable[Sequence[str]], targets: Iterable[Sequence[str]]
) -> Iterator[Links]:
    """Yields each sentence pair's word links. Runs differ a little, as eflomal takes no seed."""
    require_aligner()
    from eflomal import Aligner

    with TemporaryDirectory() as scratch:
        forward, backward = Path(scratch, "forward"), Path(scratch, "backward")
        try:
            Aligner(n_samplers=1).align(
                map(" ".join, sources), map(" ".join, targets), str(forward), str(backward)
            )
        except CalledProcessError as error:
            raise UnavailableError(f"eflomal stopped with status {error.returncode}.") from None
        with forward.open() as forwards, backward.open() as backwards:
            for lines in zip(forwards, backwards, strict=True):
                yield symmetrize(*map(_read_links, lines))


def symmetrize(forward: Links, backward: Links) -> Links:
    """Merges the word links of both directions by Koehn's grow-diag-final-and heuristic.

    It takes the links that both have, then adjacent ones, then those between two unlinked words.
    """
    links = forward & backward
    sources, targets = {source for source, _ in links}, {target for _, target in links}
    doubtful = sorted(forward ^ backward)

    def accept(source: int, target: int) -> None:
        links.add((source, target))
        sources.add(source)
        targets.add(target)

    before = -1
    while before < len(links):
        before = len(links)
        for source, target in doubtful:
            if (source not in sources or target not in targets) and any(
                (source + down, target + across) in links for down, across in _NEIGHBORS
            ):
                accept(source, target)
    for source, target in doubtful:
        if source not in sources and target not in targets:
            accept(source, target)
    return links


def _read_links(line: str) -> Links:
    ends = map(int, line.replace("-", " ").split())
    return set(zip(ends, ends, strict=True))
