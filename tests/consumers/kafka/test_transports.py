import json
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from streamer.errors import ConflictError, UnavailableError
from tests.broker import PASSWORD, USER
from tests.corpus import assert_holds, sentences
from tests.programs import program
from tests.service import run, run_json
from tests.sharing import TIMEOUT
from tests.topics import Topics


def test_kcat_produces_and_queries_and_replies_keep_key_and_headers(service, topics):
    def kcat(*arguments, text=None):
        command = [program("kcat"), "-b", topics.address, *arguments]
        return subprocess.run(
            command, input=text, capture_output=True, text=True, check=True, timeout=TIMEOUT
        ).stdout

    node = service(*topics.options).start()
    kcat(
        "-P",
        "-t",
        topics.sentences,
        "-z",
        "zstd",
        "-H",
        b"tr\xe9ce=1",
        text="\n".join(sentences(200)),
    )
    node.wait_for_sentences(200)
    assert_holds(node.client, sentences(200), probes=10)

    requests = {
        "slow": {"id": 1, "op": "compress", "text": sentences(200)[20]},
        "quick": {"id": 2, "op": "similarity", "a": "we", "b": "they"},
        "elsewhere": {"id": 3, "op": "info", "reply_to": topics.sentences},
        "array": [{"id": 4, "op": "phrase"}, {"id": 5, "op": "similarity", "a": "we", "b": "they"}],
    }
    lines = (
        "".join(f"{key}|{json.dumps(request)}\n" for key, request in requests.items())
        + "broken|{\n"
    )
    headers = f"reply-to={topics.sentences}"
    kcat("-P", "-t", f"{topics.prefix}.requests", "-p", "0", "-K|", "-H", headers, text=lines)
    output = kcat("-C", "-t", f"{topics.prefix}.replies", "-c", "5", "-f", r"%T|%k|%h|%s\n")
    rows = sorted(line.split("|", 3) for line in output.splitlines())
    replies = {key: json.loads(value) for _, key, _, value in rows}
    assert {row[2] for row in rows} == {headers}
    assert list(replies)[-1] == "slow"
    assert replies["slow"]["result"]["text"]
    assert replies["quick"]["result"]["score"] == node.client.similarity("we", "they").score
    assert (replies["elsewhere"]["id"], replies["elsewhere"]["error"]["code"]) == (3, "bad_request")
    assert [reply["id"] for reply in replies["array"]] == [4, 5]
    assert replies["array"][0]["error"]["code"] == "bad_request"
    assert replies["array"][1]["result"] == replies["quick"]["result"]
    assert replies["broken"]["error"]["code"] == "bad_request"
    assert node.client.info().sentences == 200

    # With its worker frozen, no `compress` can end, and so whatever is answered has overtaken them.
    workers = [
        pid
        for pid in node.processes()
        if b"popen_loky" in Path(f"/proc/{pid}/cmdline").read_bytes()
    ]
    for pid in workers:
        os.kill(pid, signal.SIGSTOP)
    topics.send([json.dumps(requests["slow"])] * 300, "requests")
    [reply] = topics.ask([requests["quick"]])
    assert reply["result"] == replies["quick"]["result"]
    node.wait(lambda: node.metric("streamer_requests_in_progress", lane="parse") == 300)


def test_tls_and_scram_reach_the_broker_and_a_wrong_password_does_not(
    service, broker, topics, tmp_path
):
    options = ["--brokers", broker.secure_address, "--topic-prefix", topics.prefix]
    options += ["--sasl-username", USER, "--tls-ca", broker.certificate]
    secret = {"STREAMER_SASL_PASSWORD": PASSWORD}
    (tmp_path / "text").write_text(
        "\n".join(["Plain.", '{"text": is not JSON here', *sentences(300)])
    )
    assert run_json("produce", tmp_path / "text", *options, env=secret)["messages"] < 10
    node = service(*options, env=secret).start()
    node.wait_for_sentences(302)
    assert_holds(node.client, (tmp_path / "text").read_text().splitlines(), probes=10)
    assert PASSWORD not in node.log

    refused = run("produce", tmp_path / "text", *options, env={"STREAMER_SASL_PASSWORD": "wrong"})
    assert refused.returncode == 1
    assert refused.stderr.startswith("Error: Cannot use Kafka")
    assert "Check the SASL user and password" in refused.stderr


def test_a_broker_that_is_down_restarts_or_freezes_is_waited_for(service, own_broker):
    with Topics(own_broker) as topics:
        topics.send(sentences(100))
        own_broker.stop()
        node = service(*topics.options, "--deadline", 8).start(probe="/healthz")
        node.wait(lambda: "retrying" in node.log)
        assert not node.answers("/readyz")
        assert node.metric("streamer_kafka_connected") == 0
        assert node.client.phrase("the").count == 0
        with pytest.raises(UnavailableError, match="Kafka"):
            node.client.add(["Lost, and said so."])

        own_broker.start()
        node.wait_for_sentences(100)
        for _ in range(2):
            node.client.add(["Posted once."], idempotency_key="k")
        node.wait_for_sentences(101)
        with pytest.raises(ConflictError):
            node.client.add(["Other text."], idempotency_key="k")
        own_broker.stop()
        assert node.client.phrase("posted once").count == 1
        own_broker.start()
        topics.send(sentences(200)[100:])
        node.wait_for_sentences(201)
        assert_holds(node.client, [*sentences(200), "Posted once."], probes=10)

        def post():
            options = {"json": {"texts": ["Frozen."]}, "headers": {"Idempotency-Key": "f"}}
            return node.http.post("/v1/sentences", **options)

        node.wait(lambda: node.http.post("/v1/sentences", json={"texts": []}).is_success)
        with own_broker.frozen(), ThreadPoolExecutor() as threads:
            assert post().json()["error"]["code"] == "deadline_exceeded"
            node.wait(lambda: "kafka" in node.causes())
            waiting = threads.submit(post)
            assert node.stop() == 0
            waiting.exception()
