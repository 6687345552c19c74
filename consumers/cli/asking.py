"""Adds a command's view to its requests, and warns when an answer lacks some text.

Commands print only a reply's result, which does not say so.
"""

from collections.abc import Iterable, Sequence

from consumers.cli.output import console
from streamer.corpus.request import InfoRequest, InfoResult
from streamer.operations import Streamer
from streamer.records import Reply, Request, View, scope_of


class CommandStreamer(Streamer):
    """Wraps a store or a client, and gives each warning once, on standard error."""

    def __init__(self, streamer: Streamer, view: View | None) -> None:
        self._streamer, self._view = streamer, view
        self._named: set[str] = set()
        self._said_lacking = self._has_checked_view = False

    def add(self, texts: Iterable[str]) -> None:
        self._streamer.add(texts)

    def reply(self, request: Request) -> Reply:
        reply = self._streamer.reply(self._with_view(request))
        self._warn_of_gaps(reply)
        return reply

    def replies(self, requests: Sequence[Request]) -> list[Reply]:
        replies = self._streamer.replies(list(map(self._with_view, requests)))
        for reply in replies:
            if reply.replaying_stores or reply.lacking_messages:
                self._warn_of_gaps(reply)
        return replies

    def close(self) -> None:
        self._streamer.close()

    def _with_view(self, request: Request) -> Request:
        if self._view is None:
            return request
        if not self._has_checked_view:
            self._has_checked_view = True
            self._warn_of_empty_parts(self._view)
        return request.model_copy(update={"view": request.view or self._view})

    def _warn_of_gaps(self, reply: Reply) -> None:
        if stores := sorted(set(reply.replaying_stores) - self._named):
            self._named.update(stores)
            message = f"answers lack text that these stores still replay: {', '.join(stores)}."
            console(stderr=True).print(f"Warning: {message}")
        if reply.lacking_messages and not self._said_lacking:
            self._said_lacking = True
            message = f"answers lack {reply.lacking_messages:,} messages that another replica has."
            console(stderr=True).print(f"Warning: {message}")

    def _warn_of_empty_parts(self, view: View) -> None:
        """A mistyped source or year would otherwise pass for text that lacks the phrase."""
        info = self._streamer.reply(InfoRequest(view=view)).result
        if not isinstance(info, InfoResult):
            return
        empty = set(scope_of(view).sources or ()) - {source.name for source in info.sources}
        if not info.tokens or (empty and info.source_count == len(info.sources)):
            which = f" from {' or '.join(map(repr, sorted(empty)))}" if empty else ""
            advice = "`streamer info` lists the sources and the span of time."
            console(stderr=True).print(f"Warning: the view holds no text{which}. {advice}")
