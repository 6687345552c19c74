"""Writes the log as one JSON object per line, and keeps users' text out of it."""

import json
import logging
import os
from datetime import UTC, datetime
from traceback import extract_tb


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
        }
        if record.exc_info and record.exc_info[0]:
            # The exception's message is left out, since it may quote a request.
            kind, _, traceback = record.exc_info
            entry["exception"] = kind.__name__
            entry["stack"] = [f"{at.filename}:{at.lineno}" for at in extract_tb(traceback)]
        return json.dumps(entry)


def log_as_json() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(handlers=[handler], force=True)
    # The hub's client would print plain lines of its own. Our warning names the cause.
    os.environ.setdefault("HF_HUB_VERBOSITY", "critical")
    set_levels()


def set_levels() -> None:
    for package in ("consumers", "streamer"):
        logging.getLogger(package).setLevel(logging.INFO)
    # kafka-python logs whole messages and every failed connection. Our warnings name the cause.
    logging.getLogger("kafka").setLevel(logging.CRITICAL + 1)
