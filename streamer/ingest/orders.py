"""Records what was forgotten, so that messages which are read again from Kafka stay forgotten."""

from collections.abc import Iterable, Mapping
from typing import Self
from uuid import uuid4

from pydantic import Field

from storage.state import State
from storage.times import SECOND, now
from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.corpus.selection import Amount, Selection
from streamer.ingest import coverage
from streamer.ingest.coverage import Coverage
from streamer.ingest.learner import Learner
from streamer.records import Record
from streamer.settings import Model

NOTE_PREFIX = "forget:"


class Order(Record):
    """Tells the stores of a topic to forget some of the text that was sent before the order."""

    id: str = Field(default_factory=lambda: uuid4().hex[:16])
    time: int = Field(default_factory=now)
    selection: Selection
    ends: dict[str, int]
    """In each partition, named as in `Coverage`, the order covers the offsets before this one."""
    store: str | None = None
    """The store that forgot by itself, if one did. The others then keep what they have counted."""

    def reaching(self, ends: Mapping[str, int]) -> Self:
        farthest = {key: max(end, self.ends.get(key, 0)) for key, end in ends.items()}
        return self.model_copy(update={"ends": self.ends | farthest})


class Obeyed(Record):
    """A store keeps this note for each order that it has carried out."""

    order: Order
    amount: Amount

    @classmethod
    def all_in(cls, state: State) -> dict[str, Self]:
        notes = (cls.model_validate_json(note) for _, note in state.all_notes(NOTE_PREFIX))
        return {each.order.id: each for each in notes}


def obey(learner: Learner, orders: Iterable[Order]) -> list[Obeyed]:
    """Carries out orders in one commit. One that does not bind this store is only noted."""
    state, done = learner.writer, []
    counted = Coverage.of(state)
    for order in orders:
        is_due = _binds(order, state, counted)
        amount = _covered(order, state) if is_due else Amount()
        learner.forget(order.selection if is_due else None, order.time / SECOND)
        # The store may have read a little past the order. A replay must then forget that too.
        order = order.reaching(_ends(counted)) if amount.texts else order
        done.append(Obeyed(order=order, amount=amount))
        learner.remember(NOTE_PREFIX + order.id, done[-1].model_dump_json())
    learner.commit()
    return done


def forget_here(learner: Learner, selection: Selection) -> Amount:
    """Forgets in one store. One that has read from Kafka keeps an order, to publish when served."""
    state = learner.writer
    amount, counted = lookups.selected(Corpus.of(state), selection), Coverage.of(state)
    if pending := state.manifest.pending:  # If that batch counts, it is read again from Kafka.
        counted |= Coverage.model_validate_json(pending.notes[coverage.NOTE] or "")
        learner.hold(None)
    if counted.spans:
        order = Order(selection=selection, ends=_ends(counted), store=state.manifest.id)
        note = Obeyed(order=order, amount=amount).model_dump_json()
        learner.remember(NOTE_PREFIX + order.id, note)
    if amount.texts or counted.spans or state.manifest.has_expired_text:
        learner.forget(selection)
        learner.commit()
    return amount


def _covered(order: Order, state: State) -> Amount:
    entries = state.manifest.corpora[Model.NGRAM].segments
    amounts = (
        Amount.selected(order.selection, segment)
        for entry, segment in zip(entries, state.segments(Model.NGRAM), strict=True)
        if not entry.is_local_since(order.time / SECOND)
    )
    return sum(amounts, Amount())


def _ends(counted: Coverage) -> dict[str, int]:
    return {
        partition: counted.end(partition) for partition, spans in counted.spans.items() if spans
    }


def _binds(order: Order, state: State, counted: Coverage) -> bool:
    """Whether a store must remove the matching texts that it holds.

    Segments keep no offsets, so it can remove only all of them. A stopped node's order may be
    published long after it was given, and so binds only that node's earlier backups.
    """
    entries = state.manifest.segment_entries()
    if order.store:
        is_earlier = all(entry.newest * SECOND <= order.time for entry in entries)
        return order.store == state.manifest.id and is_earlier
    return any(entry.oldest * SECOND <= order.time for entry in entries) or any(
        start < min(end, order.ends.get(partition, 0))
        for partition, spans in counted.spans.items()
        for start, end in spans
    )
