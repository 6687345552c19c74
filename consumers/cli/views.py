"""Defines the flags that narrow a command to a view of the stream."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from streamer.settings import Settings, setting

if TYPE_CHECKING:
    from storage.scope import Scope
    from streamer.records import View


@dataclass(frozen=True, kw_only=True)
class ViewSettings(Settings):
    """No variable or file sets these, since a view that nobody typed would change every answer."""

    since: str | None = setting(
        None, "Only text from this time on: a date, a time, or a span such as 7d.", envvar=None
    )
    until: str | None = setting(None, "Only text from before this time.", envvar=None)
    source: tuple[str, ...] = setting((), "Only text from this source. Repeatable.", envvar=None)

    def view(self) -> "View | None":
        from streamer.records import View

        view = View(since=self.since, until=self.until, source=list(self.source) or None)
        return None if view == View() else view

    def scope(self) -> "Scope":
        from streamer.records import scope_of

        return scope_of(self.view())
