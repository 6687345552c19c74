import json
from datetime import UTC, datetime

import pandas as pd
import pytest

from consumers.kafka import sentence_producer
from consumers.kafka.messages import MessageReader
from consumers.kafka.sentence_producer import open_sentence_producer
from consumers.kafka.waiting import Producer
from streamer.errors import InputError
from streamer.ingest.files import ingest_files
from streamer.settings import ReadingSettings
from tests.corpus import sentences
from tests.reading import POST, Registry, avro, framed
from tests.service import run_json

DAY = datetime(2001, 2, 3, tzinfo=UTC)


def count(node, phrase, **view):
    return node.client.phrase(phrase, view=view).count


def test_a_topic_is_read_as_a_file_is_and_its_refusals_are_logged_and_mended(
    service, topics, tmp_path
):
    on_the_day = {"since": "2001-02-03", "until": "2001-02-04"}
    with Registry({"/schemas/ids/1": {"schema": json.dumps(POST)}}) as registry:
        fields = ["--field", "text", "--field", "data.text"]
        node = service(*topics.options, *fields, "--schema-registry", registry.url).start()
        refused = [
            *['{"note": "A secret wombat.", "source": "late"}'] * 20,
            '{"text": "A secret wombat.", "time": "03/02/2001"}',
            "<post><body>A secret wombat.</body></post>",
            "{'text': 'A secret wombat.'}",
            avro(POST, {"author": "Ann", "text": "A secret wombat.", "time": DAY}),
        ]
        read = [
            '{"Data": {"Text": "A wombat.\\ud83d"}, "time": 981158400, "source": "feed"}',
            '"A wombat."',
            '[{"text": "A <b>wombat</b>&period;"}, {"text": "A \\u001b[32mwombat\\u001b[0m."}]',
            json.dumps(json.dumps({"text": "A wombat.", "private": "secret"})),
            framed(2, b'{"text": "A wombat."}'),
        ]
        topics.send(refused + read, partition=0)
        node.wait_for_sentences(6)

        registry.is_down = True
        topics.send([framed(1, avro(POST, {"author": "Ann", "text": "A wombat.", "time": DAY}))])
        node.wait(lambda: "schema registry" in node.log and not node.answers("/readyz"))
        registry.is_down = False
        node.wait_for_sentences(7)
    assert (node.client.info().tokens, count(node, "a wombat .")) == (21, 7)
    assert count(node, "wombat", **on_the_day) == 2
    assert count(node, "wombat", source="feed") == 1
    assert count(node, "wombat", source=topics.sentences, since="1h") == 5
    assert len(topics.read("dead-letters", len(refused))) == len(refused)
    assert 1 <= node.log.count("--field note") < 5
    assert all(each in node.log for each in ("--time-format", "is XML", "Avro"))
    assert "secret" not in node.log

    remedies = ["--field", "note", "--time-format", "%d/%m/%Y"]
    replay = run_json("dead-letters", "replay", *remedies, *topics.options)
    assert replay == {"replayed": 21, "left": 3}
    node.wait_for_sentences(28)
    assert count(node, "secret", source="late") == 20
    assert count(node, "secret", **on_the_day) == 1

    # What comes by post or from a file is read there, whatever the node's own fields are.
    frame = pd.DataFrame({"body": ["A numbat.", "A numbat.", None], "time": [DAY, None, None]})
    with pytest.warns(UserWarning, match="Left out 1 record"):
        node.client.add(frame, field="body", source="frame")
    with pytest.raises(InputError, match=r"texts\[0\].*ambiguous"):
        node.client.add([{"text": "A numbat.", "time": "03/02/2001"}])
    node.http.post("/v1/sentences", json={"texts": ["A numbat."], "time": "2001-02-03"})
    (tmp_path / "a.csv").write_text("id,words,at\n1,A numbat.,2001-02-03\n")
    options = ["--field", "words", "--time-field", "at", *topics.options]
    outcomes = [run_json("produce", tmp_path / "a.csv", *options) for _ in range(2)]
    assert [(each["messages"], each["skipped"]) for each in outcomes] == [(1, 0), (0, 1)]
    node.wait_for_sentences(32)
    assert count(node, "numbat", **on_the_day) == 3
    assert [count(node, "numbat", source=each) for each in ("frame", "a.csv")] == [2, 1]

    # As lines of one text, these would be joined. As two texts, they share a message but no more.
    node.client.add(["We met a quoll in the", "garden on Monday."])
    node.wait(lambda: count(node, "garden on monday"))
    assert (node.client.info().sentences, count(node, "the garden")) == (34, 0)


def test_produce_sends_each_line_once_across_a_crash_and_an_edit(topics, tmp_path, monkeypatch):
    def produce(lines):
        (tmp_path / "a.txt").write_text("\n".join(lines) + "\n")
        with open_sentence_producer(topics.settings, "a") as producer:
            return ingest_files(producer, [tmp_path / "a.txt"], ReadingSettings()).skipped

    def commit_twice_and_die(producer):
        if not next(lives, False):
            raise KeyboardInterrupt  # The messages are in the topic, and their transaction open.
        commit(producer)

    texts, lives, commit = sentences(1_000), iter([True, True]), Producer.commit_transaction
    monkeypatch.setattr(sentence_producer, "_TRANSACTION_CHARACTERS", 1)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Producer, "commit_transaction", commit_twice_and_die)
        produce(texts)
    assert 0 < produce(texts) < len(texts)
    assert produce(["Edited.", *texts[1:]]) == len(texts) - 1

    reader = MessageReader(ReadingSettings())
    batches = [each for record in topics.read("sentences", 1) for each in reader.read(record)]
    assert sorted(text for each in batches for text in each.texts) == sorted([*texts, "Edited."])
    assert {each.source for each in batches} == {"a.txt"}


def test_produce_refuses_a_topic_that_would_let_its_bookmarks_expire(topics):
    topics.admin.create_topics({f"{topics.prefix}.bookmarks": {"num_partitions": 1}})
    refusal = pytest.raises(InputError, match=r"Set cleanup\.policy=compact")
    with refusal, open_sentence_producer(topics.settings, "a"):
        pass
