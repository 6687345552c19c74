"""Gathers the commands, and turns a user's mistake into one message."""

import logging
import sys

import typer

from streamer.errors import StreamerError

app = typer.Typer(
    help="Learns what phrases mean from a live stream of text.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


def main() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("streamer").setLevel(logging.INFO)
    try:
        app()
    except StreamerError as error:
        sys.exit(f"Error: {error}")
