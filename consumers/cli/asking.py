"""Adds a command's view to its requests, and warns when an answer lacks some text.

Commands print only a reply's result, which does not say so.
"""

from collections.abc import Iterable

from consumers.cli.output import console
from streamer.operations import Streamer
from streamer.records import Reply, Request, View


class CommandStreamer(Streamer):
    """Wraps a store or a client, and names each replaying store once on standard error."""

    def __init__(self, streamer: Streamer, view: View | None) -> None:
        self._streamer, self._view = streamer, view
        self._named: set[str] = set()
        self._said_lacking = False

    def add(self, texts: Iterable[str]) -> None:
        self._streamer.add(texts)

    def reply(self, request: Request) -> Reply:
        reply = self._streamer.reply(
            request.model_copy(update={"view": request.view or self._view})
        )
        if stores := sorted(set(reply.replaying_stores) - self._named):
            self._named.update(stores)
            message = f"answers lack text that these stores still replay: {', '.join(stores)}."
            console(stderr=True).print(f"Warning: {message}")
        if reply.lacking_messages and not self._said_lacking:
            self._said_lacking = True
            message = f"answers lack {reply.lacking_messages:,} messages that another replica has."
            console(stderr=True).print(f"Warning: {message}")
        return reply

    def close(self) -> None:
        self._streamer.close()
