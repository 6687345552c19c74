"""Implements `streamer dead-letters`, which lists and resends refused Kafka messages."""

import json
from base64 import b64encode
from dataclasses import asdict, replace
from typing import Annotated

import typer

from consumers.cli.output import AsJson, counted, print_outcome
from consumers.settings import KafkaSettings
from streamer.settings import FileFormat, ReadingSettings


def list_letters(kafka: KafkaSettings, as_json: AsJson = False) -> None:
    """List the refused messages, with their origin and reason. JSON has each value in base64.

    Example: streamer dead-letters list --brokers 127.0.0.1:9092
    """
    from consumers.kafka.dead_letters import read_dead_letters

    for letter in read_dead_letters(kafka):
        if as_json:
            value = None if letter.value is None else b64encode(letter.value).decode()
            print(json.dumps(asdict(letter) | {"value": value}))
        else:
            print(f"{letter.origin}  {letter.reason}  {(letter.value or b'')[:60]!r}")


def replay(
    kafka: KafkaSettings,
    reading: ReadingSettings,
    as_text: Annotated[
        bool, typer.Option("--as-text", help="Read broken_json and unknown_format as plain text.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Resend the refused messages (letters) that can be mended. Each counts only once.

    Letters that were too large are sent in parts, and need no option.

    Example: streamer dead-letters replay --encoding cp1252 --brokers 127.0.0.1:9092
    """
    from consumers.kafka.dead_letters import Mender, replay_dead_letters

    mender = Mender(replace(reading, format=FileFormat.TEXT) if as_text else reading)
    replayed, left = replay_dead_letters(kafka, mender)
    summary = f"Replayed {counted(replayed, 'letter')}; these options cannot mend {left:,}."
    print_outcome(summary, {"replayed": replayed, "left": left}, as_json)
