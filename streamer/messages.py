"""Reads and writes the JSON of every transport: one request or reply, or an array of them."""

import json
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json

from storage.blocks import blocks_within
from streamer.errors import InputError, LimitError, explain
from streamer.operations import OPERATIONS, Lane
from streamer.records import Reply, Request
from streamer.text.limits import MAX_BATCH_REQUESTS, MAX_BATCH_ROWS, MAX_MESSAGE_BYTES

Answer = Reply | list[Reply]
Deliver = Callable[[Answer], None]
"""A service calls this with a message's answer, from any thread. It must not wait or raise."""
Cancel = Callable[[], None]
"""This stops the work on a message, whose answer is no longer wanted."""

BLOCK_COST = 1_000
"""Requests that cost this much in all take about a second, and are answered together."""
_COSTS = {Lane.QUICK: 1, Lane.SEARCH: 10, Lane.PARSE: 50, Lane.SCAN: BLOCK_COST}
_ROWS_A_VECTOR, _ROWS_A_TIMELINE, _CHARACTERS_A_COST = 10, 300, 4
_NOT_AN_OBJECT = InputError("A request is a JSON object.")


@dataclass
class Message:
    """Holds one request or a batch. One that is already refused has its reply in its place."""

    items: list[Request | Reply]
    is_batch: bool = False
    requests: list[Request] = field(init=False)

    def __post_init__(self) -> None:
        self.requests = [item for item in self.items if not isinstance(item, Reply)]

    def answer(self, replies: Iterable[Reply]) -> Answer:
        """Takes a reply for each of `requests`, and returns what the sender gets."""
        rest = iter(replies)
        filled = [item if isinstance(item, Reply) else next(rest) for item in self.items]
        return filled if self.is_batch else filled[0]


def decode_message(raw: bytes) -> Message:
    """Reads a request, or an array of them. An array past a limit gets a single refusal."""
    try:
        if not isinstance(value := _parse(raw), list):
            return Message([_read_request(value)])
        if len(value) > MAX_BATCH_REQUESTS:
            raise LimitError(f"A batch may hold {MAX_BATCH_REQUESTS:,} requests at most.")
        batch = Message(list(map(_read_request, value)), is_batch=True)
        if len(value) > 1 and sum(map(_rows, batch.requests)) > MAX_BATCH_ROWS:
            raise LimitError(
                f"A batch may ask for {MAX_BATCH_ROWS:,} rows at most: the sum of its `k`, with "
                f"{_ROWS_A_VECTOR} for each vector and {_ROWS_A_TIMELINE} for each timeline."
            )
        return batch
    except InputError as error:
        return Message([Reply.refusing(None, error)])


def encode_answer(answer: Answer) -> bytes:
    # One call for a whole array would keep the other threads waiting.
    return array_of(map(Reply.encode, answer)) if isinstance(answer, list) else answer.encode()


def array_of(encoded: Iterable[bytes]) -> bytes:
    return b"[%b]" % b",".join(encoded)


def replies_in(answer: Answer) -> Sequence[Reply]:
    return answer if isinstance(answer, list) else [answer]


def cost_of(request: Request) -> int:
    """Estimates the work of a request, as a multiple of one lookup's."""
    for_rows = -(-_rows(request) * MAX_BATCH_REQUESTS // MAX_BATCH_ROWS)
    for_text = len(vars(request).get("text", "")) // _CHARACTERS_A_COST
    return max(_COSTS[OPERATIONS[request.op].lane], for_rows, for_text)


def in_blocks(requests: Iterable[Request]) -> Iterator[list[Request]]:
    return blocks_within(requests, BLOCK_COST, cost_of)


def _rows(request: Request) -> int:
    if (fields := vars(request)).get("timeline"):
        return _ROWS_A_TIMELINE
    rows: int = fields.get("k") or _ROWS_A_VECTOR * len(fields.get("phrases", ()))
    return rows


def _parse(raw: bytes) -> object:
    if len(raw) > MAX_MESSAGE_BYTES:
        raise LimitError("A request may hold 1 MiB at most.")
    try:
        return from_json(raw.removeprefix(BOM_UTF8), allow_inf_nan=False)
    except ValueError as error:
        # Python's parser lets NaN and half a surrogate pair pass, so their requests can fail alone.
        with suppress(ValueError, RecursionError):
            if isinstance(items := json.loads(raw.decode("utf-8-sig")), list):
                return list(map(_parsed_alone, items[: MAX_BATCH_REQUESTS + 1]))
        raise _not_json(error) from None


def _parsed_alone(item: Any) -> object:
    try:
        return _strictly(item)
    except ValueError as error:
        with suppress(ValueError, AttributeError):
            return Reply.refusing(_strictly(item.get("id")), _not_json(error))
        return Reply.refusing(None, _not_json(error))


def _strictly(value: object) -> Any:
    return from_json(json.dumps(value), allow_inf_nan=False)


def _not_json(error: ValueError) -> InputError:
    return InputError(f"The request is not JSON in UTF-8: {error}.")


def _read_request(fields: object) -> Request | Reply:
    if not isinstance(fields, dict):
        return fields if isinstance(fields, Reply) else Reply.refusing(None, _NOT_AN_OBJECT)
    if not isinstance(op := fields.get("op"), str) or op not in OPERATIONS:
        problem = InputError(f"op: should be one of {', '.join(OPERATIONS)}.")
    else:
        try:
            return OPERATIONS[op].request.model_validate(fields)
        except ValidationError as error:
            problem = explain(error)
    try:
        return Reply.refusing(fields.get("id"), problem)
    except ValidationError as error:  # The id itself cannot be sent back.
        return Reply.refusing(None, explain(error))
