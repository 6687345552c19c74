"""Fetches a pretrained model from the Hugging Face hub on first need, and checks its files."""

import fcntl
import hashlib
import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from storage.caches import cache_path
from streamer.errors import InputError, UnavailableError

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class HubModel:
    """Names a model on the hub, with the revision and the files that are expected of it."""

    name: str
    revision: str
    checksums: Mapping[str, str]  # This maps each file's path in the repository to its SHA-256.
    setting: str  # With this setting, a user can name a folder to use instead.

    def locate(self, folder: Path | None = None, *, fetch: bool = True) -> Path:
        """Returns the given folder, or else the cached one, once the model's files are checked."""
        if folder:
            if fault := self._fault(folder):
                raise InputError(
                    f"{folder} does not hold {self.name}: {fault}. "
                    "`streamer models fetch` makes such a folder."
                )
            return folder
        folder = cache_path(f"{Path(self.name).name}-{self.revision[:8]}")
        if self._fault(folder):
            if not fetch:
                raise UnavailableError(
                    f"The model {self.name} has not been fetched yet. {self._advice}"
                )
            try:
                self._download(folder)
            except Exception as error:  # Hub, HTTP and disk errors share no base class.
                raise UnavailableError(
                    f"Could not fetch the model {self.name} into {folder} "
                    f"({type(error).__name__}). {self._advice}"
                ) from error
            if fault := self._fault(folder):
                raise UnavailableError(f"The hub sent other files than {self.name}'s: {fault}.")
        return folder

    @property
    def _advice(self) -> str:
        return (
            "Run `streamer models fetch` where there is a network, and name a copy of its folder "
            f"with --{self.setting}."
        )

    def _download(self, folder: Path) -> None:
        from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

        # Without a network this fails at once, where a download would retry for half a minute.
        get_hf_file_metadata(hf_hub_url(self.name, min(self.checksums), revision=self.revision))
        folder.mkdir(parents=True, exist_ok=True)
        with folder.with_name(f"{folder.name}.lock").open("ab") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not self._fault(folder):  # Another process has fetched it meanwhile.
                return
            log.info("Fetching the model %s into %s", self.name, folder)
            with TemporaryDirectory(dir=folder) as scratch:
                for name in self.checksums:
                    fetched = hf_hub_download(
                        self.name, name, revision=self.revision, local_dir=scratch
                    )
                    (folder / name).parent.mkdir(exist_ok=True)
                    Path(fetched).replace(folder / name)

    def _fault(self, folder: Path) -> str | None:
        for name, checksum in self.checksums.items():
            if not (folder / name).is_file():
                return f"{name} is missing"
            with (folder / name).open("rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() != checksum:
                    return f"{name} has the wrong checksum"
        return None
