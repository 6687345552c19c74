"""Defines the settings that point a command at a store on disk or at a running service."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from consumers.cli.views import ViewSettings
from streamer.settings import EngineSettings, Settings, setting

if TYPE_CHECKING:
    from streamer.operations import Streamer
    from streamer.store import Store

DEFAULT_STORE = Path("streamer-store")


@dataclass(frozen=True, kw_only=True)
class StoreSettings(Settings):
    store: Path = setting(DEFAULT_STORE, "The store's folder.")


@dataclass(frozen=True, kw_only=True)
class EmbeddedSettings(StoreSettings):
    """With these settings, a command opens the store in its own process."""

    engine: EngineSettings = field(default_factory=EngineSettings)

    def open(self, *, store_needed: bool = True) -> "Store":
        """Opens the store. If the default one is missing and not needed, an empty one stands in."""
        from storage.state import exists
        from streamer.store import Store

        folder = (
            self.store
            if store_needed or self.store != DEFAULT_STORE or exists(self.store)
            else None
        )
        return Store(folder, engine=self.engine)


@dataclass(frozen=True, kw_only=True)
class TargetSettings(Settings):
    """A command asks the service at `url` if that is set, and otherwise opens the store."""

    embedded: EmbeddedSettings = field(default_factory=EmbeddedSettings)
    view: ViewSettings = field(default_factory=ViewSettings)
    url: str | None = setting(
        None, "Ask the service at this address instead of a store. Put commas between replicas."
    )
    token: str | None = setting(None, "The service's token. Prefer STREAMER_TOKEN.", secret=True)

    def open(self, *, store_needed: bool = True) -> "Streamer":
        from consumers.cli.asking import CommandStreamer

        view = self.view.view()
        if not self.url:
            return CommandStreamer(self.embedded.open(store_needed=store_needed), view)
        from consumers.client import Client

        return CommandStreamer(Client(self.url, token=self.token), view)
