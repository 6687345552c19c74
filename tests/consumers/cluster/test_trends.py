import json

import pytest

from streamer import Store
from tests.consumers.cluster.test_cluster import wait_for_a_fresh_basis
from tests.service import run, run_json
from tests.streamer.trends.planted import NEW, planted, records


def test_a_cluster_gives_one_stores_trends_by_every_transport(service, topics, tmp_path):
    texts = records(*planted())
    with Store(tmp_path / "single") as single:
        single.add(texts)
        rising, [changed] = single.trending(view=NEW), single.drift(view=NEW, k=1).phrases
        total = single.info().sentences
    nodes = [service(*topics.options, "--cluster", topics.prefix).start() for _ in range(2)]
    nodes[0].wait(lambda: [bool(each.lag) for each in nodes[0].client.info().stores] == [True] * 2)
    topics.send(map(json.dumps, texts))
    for node in nodes:
        node.wait_for_sentences(total)
    client, url = nodes[0].client, nodes[1].url
    assert all(store.tokens for store in client.info().stores)

    assert client.trending(view=NEW) == rising
    flags = ["--url", url, "--since", "2021", "--against-source", "old"]
    assert run_json("trending", *flags) == rising.model_dump()
    assert "Zorblax Mining" in run("trending", *flags).stdout
    [reply] = topics.ask([{"op": "trending", "view": NEW}])
    assert reply["result"] == rising.model_dump()

    wait_for_a_fresh_basis(nodes[0])
    [found] = client.drift(view=NEW, k=1).phrases
    assert (found.phrase, found.gained_contexts) == (changed.phrase, changed.gained_contexts)
    assert found.score == pytest.approx(changed.score, rel=0.25)
    assert "_ credit" in run("drift", "freedom", *flags).stdout
    [reply] = topics.ask([{"op": "drift", "view": NEW, "phrase": "freedom"}])
    assert reply["result"]["phrases"][0]["score"] > 0
    assert "Name a period or a source" in run("drift", "--url", url).stderr
