"""Keeps out of a batch the texts that were forgotten before this store came to read them."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import compress, islice

import numpy as np

from storage.times import now
from streamer.ingest.encoder import Encoder
from streamer.ingest.orders import Order
from streamer.ingest.origins import Origins
from streamer.ingest.texts import Texts

Message = Sequence[Texts]


class Sieve:
    """Tokenises messages and tests them just as stored texts are, so that both always agree."""

    def __init__(self, orders: Collection[Order]) -> None:
        self._orders = orders  # The caller may add to these.
        self._encoder = Encoder(limit=1 << 40)

    def orders_from(self, offset: int, partition: str) -> list[Order]:
        """Lists the orders that cover any of a partition's messages from this offset on."""
        return [each for each in self._orders if offset < each.ends.get(partition, 0)]

    def sift(
        self, messages: Sequence[Message], offsets: Sequence[int], partition: str
    ) -> Sequence[Message]:
        """Returns each of a partition's messages without the texts that an order covers."""
        if not (offsets and (orders := self.orders_from(offsets[0], partition))):
            return messages
        origins, text_offsets = Origins(), []
        for message, offset in zip(messages, offsets, strict=True):
            for texts in message:
                origins.begin(len(self._encoder), texts.time, texts.source)
                text_offsets += [offset] * len(texts.texts)
                for text in texts.texts:
                    self._encoder.add(text)
        rows = origins.stamp(self._encoder.take(), np.arange(len(text_offsets)), now())
        forgotten, places = np.zeros(len(rows), bool), np.array(text_offsets)
        for order in orders:
            forgotten |= order.selection.marks(rows) & (places < order.ends[partition])
        kept = iter((~forgotten).tolist())
        return [
            [
                replace(each, texts=list(compress(each.texts, list(islice(kept, len(each.texts))))))
                for each in message
            ]
            for message in messages
        ]
