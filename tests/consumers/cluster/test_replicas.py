import json
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from kafka import TopicPartition

from consumers.client import Client
from consumers.kafka import clients
from consumers.kafka.query_consumer import QueryConsumer
from consumers.kafka.standing import Standing
from consumers.settings import ConsumerSettings, ServiceSettings
from streamer.errors import UnavailableError, UnreachableError
from streamer.records import Reply
from tests.corpus import sentences
from tests.sharing import TIMEOUT

INFO = {"op": "info"}


def test_only_whole_replicas_answer_kafka_and_any_one_node_may_die(service, topics):
    options = [*topics.options, "--session-timeout", 4]
    shares = [service(*options, "--cluster", topics.prefix).launch() for _ in range(2)]
    single = service(*options).launch()
    topics.send(sentences(90))
    for node in (*shares, single):
        node.wait_for_sentences(90)
    topics.admin.delete_records({TopicPartition(topics.sentences, each): 10 for each in range(3)})
    late = service(*options).start()
    late.wait_for_sentences(60)
    assert late.client.info().stores[0].lacking_messages == 30
    assert late.metric("streamer_lacking_messages") == 30
    assert "answers lack 30 messages" in late.log

    def outcomes(replies):
        return {each.get("result", {}).get("sentences") or str(each) for each in replies}

    def outcomes_around_a_kill(node):
        ids = [f"{node.port}-{number}" for number in range(300)]
        requests = [json.dumps(INFO | {"id": id, "allow_partial": id[-1] == "0"}) for id in ids]
        topics.send(requests[:150], "requests")
        node.kill()
        topics.send(requests[150:], "requests")
        return outcomes(topics.replies(ids))

    assert outcomes(topics.ask([INFO] * 30)) == {90}
    assert outcomes_around_a_kill(shares[1]) == {90}
    with Client([shares[1].url, shares[0].url, single.url], timeout=TIMEOUT) as client:
        assert client.info().sentences == 90

    answering = shares[0].log.count("Answering requests")
    shares[1].start()
    shares[0].wait(lambda: shares[0].log.count("Answering requests") > answering)
    assert outcomes_around_a_kill(single) == {90}

    shares[0].kill()
    [reply] = topics.ask([INFO])
    assert (reply["result"]["sentences"], reply["lacking_messages"]) == (60, 30)
    assert late.stop() == 0
    [reply] = topics.ask([INFO])
    assert "does not answer" in reply["error"]["message"]


@pytest.mark.parametrize(
    ("error", "handed_over"),
    [
        (UnreachableError(f"A store is down. {UnreachableError.ADVICE}"), True),
        (UnavailableError("The encoder is missing."), False),
    ],
    ids=["store", "encoder"],
)
def test_a_failed_request_is_handed_over_only_if_a_store_is_down(topics, error, handed_over):
    submitted, stopping = [], Event()

    def submit(raw, deliver):
        submitted.append(raw)
        deliver(Reply.refusing(json.loads(raw)["id"], error))
        return lambda: None

    clients.create_topics(topics.admin, topics.settings, [clients.REQUESTS, clients.REPLIES])
    options = ConsumerSettings(cluster=topics.prefix, session_timeout=60)
    settings = ServiceSettings(kafka=topics.settings, consumer=options)
    consumer = QueryConsumer(settings, "store", submit, Standing, lambda problem: None)
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(consumer.run, stopping)
        try:
            [reply] = topics.ask([INFO])
        finally:
            stopping.set()
        running.result()
    assert (reply["error"]["message"], len(submitted) > 1) == (str(error), handed_over)
