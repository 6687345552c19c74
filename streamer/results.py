"""Holds the results of a method that was given lists, and turns them into a data frame."""

from collections.abc import Iterable
from typing import Any, TypeVar

from streamer.errors import InputError
from streamer.records import Failure, Record

Result = TypeVar("Result", bound=Record)


class Results(list[Result | Failure]):
    """Lists a result for each input, in order. An input that was refused has a `Failure`."""

    def __init__(self, results: Iterable[Result | Failure] = (), index: Any = None) -> None:
        super().__init__(results)
        self._index = index

    def to_frame(self, rows: str | None = None) -> Any:
        """Returns a pandas frame with a row for each input, and columns such as `scores.ppmi`.

        `rows` names a list in the results, such as "neighbors", and gives each of its items a row.
        If the input was a pandas Series, the frame has its index.
        """
        import pandas as pd  # pandas is optional.

        places, records = [], []
        for place, result in enumerate(self):
            for record in _records(result, rows):
                places.append(place)
                records.append(record)
        index = places if self._index is None else self._index[places]
        return pd.json_normalize(records).set_axis(index)


def _records(result: Record, rows: str | None) -> list[dict[str, Any]]:
    fields = result.model_dump(mode="json")
    if isinstance(result, Failure):
        return [{"error": fields}]
    if rows is None:
        return [fields]
    if rows not in fields or not isinstance(items := fields.pop(rows) or [], list):
        raise InputError(f"rows: a {type(result).__name__} has no list named {rows}.")
    return [{**fields, rows: item} for item in items] or [fields]
