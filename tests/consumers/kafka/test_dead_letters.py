import pytest

from consumers.kafka import clients
from consumers.kafka.dead_letters import Mender, read_dead_letters, replay_dead_letters
from streamer.settings import ReadingSettings

LATIN = b"Caf\xe9 au lait."


@pytest.fixture(autouse=True)
def letters_topic(topics):
    clients.create_topics(topics.admin, topics.settings, [clients.DEAD_LETTERS])


def replay(topics):
    return replay_dead_letters(topics.settings, Mender(ReadingSettings(encoding="cp1252")))


def end_every_partition(topics, reader):
    """Sends three sentences, and waits until they and all that came before them are counted."""
    topics.send(["The end."] * 3)
    reader.wait_for_sentences(3)
    heard = len(reader.statuses)
    reader.wait(lambda: sum(each.caught_up for each in reader.statuses[heard:]) >= 2)


def test_a_message_that_several_replicas_refuse_is_replayed_once(topics, consumer):
    topics.send([LATIN])
    first, _ = consumer(), consumer()
    topics.read("dead-letters", 2)
    assert len(list(read_dead_letters(topics.settings))) == 1
    assert replay(topics) == (1, 0)
    consumer()  # A replica that starts later refuses it once more, after the mark.
    topics.read("dead-letters", 4)
    assert replay(topics) == (0, 0)
    end_every_partition(topics, first)
    assert first.sentences() == 1 + 3


def test_refused_repeats_under_one_key_count_once_when_they_are_replayed(topics, consumer):
    topics.send([LATIN] * 2, headers=[("Idempotency-Key", b"short\xff")])
    topics.send([LATIN] * 2, headers=[("Idempotency-Key", b"long" * 2_000)])
    reader = consumer()
    topics.read("dead-letters", 4)
    assert replay(topics) == (4, 0)
    end_every_partition(topics, reader)
    assert reader.sentences() == 2 + 3
