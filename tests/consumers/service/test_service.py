import asyncio
import json
import os
import shutil
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

from consumers.client import AsyncClient
from consumers.web.connections import MOST_CONNECTIONS
from streamer import Store
from streamer.errors import ConflictError, DeadlineError, InputError, LimitError, UnavailableError
from streamer.models.encoder import MINILM
from streamer.operations import OPERATIONS
from streamer.similarity.snapshot import FILE
from tests.corpus import assert_holds, sentences
from tests.service import empty_cache, run, run_json, until
from tests.sharing import TIMEOUT

SENTENCE = "The committee, which met on Monday, did not approve the very expensive plan."


@pytest.fixture(scope="module")
def node(module_service):
    running = module_service().start()
    running.client.add(sentences(3_000))
    return running


def test_posts_are_durable_when_answered_and_keys_outlive_a_crash(service):
    node, texts = service().start(), sentences(64)
    with ThreadPoolExecutor(16) as threads:
        list(
            threads.map(
                lambda text: node.client.add([text], idempotency_key=text[:40].encode().hex()),
                texts * 2,
            )
        )
    node.kill()
    node.start().client.add([texts[0]], idempotency_key=texts[0][:40].encode().hex())
    with pytest.raises(ConflictError):
        node.client.add(["Other text."], idempotency_key=texts[0][:40].encode().hex())
    assert_holds(node.client, set(texts), probes=10)

    assert (
        f"Another process is writing the store in {node.folder}"
        in run("serve", "--store", node.folder, "--port", 0).stderr
    )
    [writer] = [pid for pid in node.processes() if b"multiprocessing.spawn" in command_line(pid)]
    os.kill(writer, signal.SIGKILL)
    assert "writer process died" in node.failure()


def command_line(pid):
    return Path(f"/proc/{pid}/cmdline").read_bytes()


def test_http_python_and_the_command_line_agree(node):
    request = {"id": "x", "op": "similarity", "a": "We", "b": "they", "model": "ngram"}
    reply = node.http.post("/v1/query", json=request).json()
    assert (reply["id"], set(reply)) == ("x", {"id", "result"})
    with Store(node.folder) as beside:
        scores = {
            reply["result"]["score"],
            node.client.similarity("we", "they").scores.ngram,
            beside.similarity("we", "they").scores.ngram,
            run_json("similar", "we", "they", "--url", node.url)["scores"]["ngram"],
        }
    assert len(scores) == 1
    assert node.metric("streamer_requests_total", op="similarity", outcome="ok") >= 3
    assert node.metric("streamer_request_seconds_count", op="similarity") >= 3
    assert node.metric("streamer_store_bytes") > 0


@pytest.mark.parametrize(
    ("path", "options", "status"),
    [
        ("/v1/query", {"content": b"{"}, 400),
        ("/v1/query", {"json": [{"op": "info"}] * 10_001}, 400),
        ("/v1/query", {"content": b" " * (2 << 20)}, 413),
        ("/v1/sentences", {"json": {"texts": "secret words"}}, 400),
        ("/v1/sentences", {"json": {"text": ["secret words"]}}, 400),
        (
            "/v1/sentences",
            {"json": {"texts": []}, "headers": {"Origin": "http://site.example"}},
            403,
        ),
        ("/v1/sentences", {"json": {"texts": []}, "headers": {"Origin": "null"}}, 403),
        ("/v1/query", {"json": {"op": "info"}, "headers": {"Host": "site.example"}}, 403),
    ],
)
def test_refusals_have_a_status_and_a_reason(node, path, options, status):
    response = node.http.post(path, **options)
    assert response.status_code == status
    assert response.json()["error"]["message"]


def test_the_client_names_a_text_or_a_key_that_it_cannot_send(node):
    with pytest.raises(InputError, match="surrogate"):
        node.client.add(["caf\udce9"])
    with pytest.raises(InputError, match="idempotency key"):
        node.client.add(["Text."], idempotency_key="clé")


def test_the_schema_lists_every_op_alone_and_in_an_array(node):
    schema = node.http.get("/openapi.json").json()
    body = schema["paths"]["/v1/query"]["post"]["requestBody"]["content"]["application/json"]
    request, batch = body["schema"]["oneOf"]
    for op, reference in request["discriminator"]["mapping"].items():
        described = schema["components"]["schemas"][reference.split("/")[-1]]
        assert described["properties"]["op"]["const"] == op
    assert len(request["oneOf"]) == len(OPERATIONS)
    assert request["discriminator"]["mapping"].keys() == OPERATIONS.keys()
    assert batch["items"] == request


def test_both_clients_take_lists_longer_than_a_batch_and_agree_with_the_store(node):
    words = " ".join(sentences(3_000)).split()[:10_050]

    async def gathered():
        async with AsyncClient(node.url) as client:
            with pytest.raises(InputError, match="at least one token"):
                await client.phrase("")
            singly = (client.similarity(word, "we", model="ngram") for word in words[:600])
            listed = await client.similarity(words[:600], "we", model="ngram")
            return await asyncio.gather(*singly), listed

    with Store(node.folder) as beside:
        expected = beside.similarity(words, "we", model="ngram")
    assert node.client.similarity(words, "we", model="ngram") == expected
    assert asyncio.run(gathered()) == (expected[:600], expected[:600])


def test_a_new_phrase_becomes_a_neighbour_in_the_background(node):
    node.wait(lambda: (node.folder / FILE).exists())
    node.client.add(
        [text.replace("America ", "Zorbia ") for text in sentences(3_000) if "America " in text]
    )
    node.wait(lambda: node.client.neighbors("america").neighbors[0].phrase == "zorbia")


def test_a_stuck_worker_holds_up_no_other_lane_and_a_dead_one_is_replaced(node):
    before = set(node.processes())
    expected = node.client.compress(SENTENCE, ratio=0.6)
    workers = [pid for pid in set(node.processes()) - before if b"popen_loky" in command_line(pid)]
    assert workers
    for pid in workers:
        os.kill(pid, signal.SIGSTOP)
    with ThreadPoolExecutor(1) as threads:
        stuck = threads.submit(
            node.http.post, "/v1/query", json={"op": "compress", "text": SENTENCE}
        )
        until(lambda: node.metric("streamer_requests_in_progress", lane="parse") == 1)
        assert node.client.similarity("we", "they").score > 0
        for pid in workers:
            os.kill(pid, signal.SIGKILL)
        assert stuck.result().json()["error"]["code"] == "unavailable"
    assert node.client.compress(SENTENCE, ratio=0.6).text == expected.text
    assert node.metric("streamer_worker_restarts_total") >= 1
    with pytest.raises(LimitError, match="200"):
        node.client.compress("word " * 300)


def test_a_long_request_holds_up_no_short_one_and_ends_when_its_client_goes(node):
    node.client.compress(SENTENCE)
    translations = {name: sentences(1_500) for name in "abcd"}
    body = json.dumps({"op": "repair", "translations": translations}).encode()
    before = set(node.processes())
    with socket.create_connection(("127.0.0.1", node.port)) as client:
        client.sendall(post_head(len(body)) + body)
        [worker] = node.wait(lambda: set(node.processes()) - before)
        os.kill(worker, signal.SIGSTOP)  # Now the repair lasts as long as the test needs.
        assert node.client.compress(SENTENCE).text
        assert node.metric("streamer_requests_in_progress", lane="parse_long") == 1
    node.wait(lambda: worker not in node.processes(), seconds=TIMEOUT / 2)
    node.wait(lambda: node.metric("streamer_requests_in_progress") == 0)
    assert node.metric("streamer_requests_total", op="repair") == 0


def test_an_array_gets_the_replies_that_its_requests_get_alone(node):
    requests = [
        {"id": 1, "op": "phrase", "phrase": "we"},
        {"id": 2, "op": "similarity", "a": "we", "b": ""},
        {"id": 3, "op": "guess"},
        {"id": 4, "op": "forget", "containing": "we", "dry_run": True},
        {"id": 5, "op": "compress", "text": SENTENCE},
        {"id": 6, "op": "similarity", "a": "we", "b": "they", "model": "ngram"},
    ]
    alone = [node.http.post("/v1/query", json=request).json() for request in requests]
    assert [reply["id"] for reply in alone if "result" in reply] == [1, 5, 6]
    for sent, expected in [(requests, alone), (requests[:4] * 99, alone[:4] * 99), ([], [])]:
        response = node.http.post("/v1/query", json=sent)
        assert (response.status_code, response.json()) == (200, expected)
    assert node.metric("streamer_requests_total", op="forget", outcome="forbidden") == 101


def post_head(length):
    return b"POST /v1/query HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % length


def test_probes_and_requests_are_answered_beside_stalled_connections(node):
    stalls = [b"", b"GET /hea", post_head(100) + b"{"]
    with ExitStack() as connections:
        for number in range(MOST_CONNECTIONS + 30):
            client = connections.enter_context(socket.create_connection(("127.0.0.1", node.port)))
            client.sendall(stalls[number % 3])
        assert httpx.get(f"{node.url}/healthz", timeout=TIMEOUT).status_code == 200
        assert node.client.info().sentences


def test_every_kind_of_refusal_is_counted_from_zero(node):
    for reason in ("no_text", "conflict", "busy", "unavailable", "deadline_exceeded"):
        assert node.metric("streamer_refusals_total", reason=reason) == 0


def test_logs_are_json_without_users_text(node):
    assert node.http.post("/v1/sentences", json={"texts": "secret words"}).status_code == 400
    node.client.compress(SENTENCE)
    assert "Serving" in node.log
    assert all(json.loads(line)["level"] for line in node.log.splitlines())
    assert "secret" not in node.log
    assert "committee" not in node.log


def test_a_token_guards_the_api_and_a_deadline_ends_slow_work(service):
    node = service("--deadline", 0.3, env={"STREAMER_TOKEN": "only-for-tests"}).start()
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": b"Bearer \xe9"}):
        assert (
            httpx.post(f"{node.url}/v1/query", json={"op": "info"}, headers=headers).status_code
            == 401
        )
    assert node.answers("/metrics")
    with pytest.raises(DeadlineError):
        node.client.summarize(["\n".join(sentences(3_000))])
    assert node.stop() == 0
    assert "only-for-tests" not in node.log


def test_without_a_network_it_warns_once_serves_and_takes_up_a_fetched_encoder(service, tmp_path):
    node = service(env=empty_cache(tmp_path)).start()
    node.client.add(sentences(200))
    pair = "the people of our country", "the people of our nation"
    assert all(node.client.similarity(*pair, model=model).score > 0 for model in ("ngram", "ppmi"))
    assert node.client.rule("nations -> countries").relation == "same"
    with pytest.raises(UnavailableError, match="has not been fetched yet"):
        node.client.similarity(*pair)
    [warning] = [e for e in map(json.loads, node.log.splitlines()) if e["level"] != "info"]
    assert "`streamer models fetch`" in warning["message"]
    fetched = MINILM.locate()
    shutil.copytree(fetched, tmp_path / "cache" / "streamer" / fetched.name)
    assert node.client.similarity(*pair).score > 0.5


def test_the_models_are_loaded_before_the_first_request(service, tmp_path):
    encoder = shutil.copytree(MINILM.locate(), tmp_path / "encoder")
    node = service("--encoder", encoder).start()
    shutil.rmtree(encoder)
    assert node.client.similarity("we must cut taxes now", "we have to reduce taxes").score > 0.5
    assert node.stop() == 0
    assert f"{encoder} does not hold" in node.launch().failure()


def test_another_address_needs_a_token(tmp_path):
    refused = run("serve", "--store", tmp_path / "store", "--host", "0.0.0.0")
    assert (refused.returncode, "STREAMER_TOKEN" in refused.stderr) == (1, True)
