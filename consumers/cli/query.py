"""Implements `streamer query`, which answers together the lines that have already arrived."""

import sys
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from consumers.cli.target import TargetSettings
from storage.blocks import blocks_within
from streamer.text.limits import MAX_MESSAGE_BYTES

if TYPE_CHECKING:
    from streamer.messages import Answer, Message
    from streamer.operations import Streamer

RequestsFile = Annotated[
    Path, typer.Argument(help="One request or array of requests a line; - is standard input.")
]


def query(
    target: TargetSettings,
    file: RequestsFile = Path("-"),
    as_json: Annotated[bool, typer.Option("--json", help="Replies are always JSON.")] = False,
) -> None:
    """Answer requests, as JSON Lines in and out, in order. A refused request gets an error reply.

    Example: echo '{"op": "phrase", "phrase": "the union"}' | streamer query --store corpus
    """
    from streamer.messages import decode_message, encode_answer
    from streamer.text.files import read_arrived_lines

    with target.open(store_needed=False) as streamer:
        for lines in read_arrived_lines(file, MAX_MESSAGE_BYTES):
            messages = [
                decode_message(each) for each in lines if each.removeprefix(BOM_UTF8).strip()
            ]
            for answers in _answers(streamer, messages):
                sys.stdout.buffer.write(b"\n".join([*map(encode_answer, answers), b""]))
                sys.stdout.buffer.flush()


def _answers(streamer: "Streamer", messages: "list[Message]") -> "Iterator[Sequence[Answer]]":
    """Yields about a second's answers at a time. A `forget` goes alone, and in its turn."""
    from streamer.messages import BLOCK_COST, cost_of

    for forgets, run in groupby(messages, _forgets):
        if forgets:
            yield from ([streamer.reply(message.requests[0])] for message in run)
            continue
        for block in blocks_within(run, BLOCK_COST, lambda it: sum(map(cost_of, it.requests))):
            replies = iter(streamer.replies([each for it in block for each in it.requests]))
            yield [message.answer(replies) for message in block]


def _forgets(message: "Message") -> bool:
    return not message.is_batch and any(request.op == "forget" for request in message.requests)
