import json
import re

from streamer import Store
from streamer.rules.discovery.table import FILE
from tests.consumers.cluster.test_cluster import TOKEN
from tests.corpus import files_holding
from tests.service import run, run_json
from tests.streamer.rules.discovery.planted import found, records


def holds_pair(node):
    return node.folder / FILE in files_holding(node.folder, ["doctors\\tphysicians"])


def test_a_cluster_keeps_one_table_current_and_forgets(service, topics, tmp_path):
    with Store(tmp_path / "single") as single:
        single.add(records())
        expected, total = single.paraphrases("HDA"), single.info().sentences
    options = [*topics.options, "--cluster", topics.prefix]
    nodes = [service(*options, env=TOKEN).start() for _ in range(2)]
    client = nodes[0].client
    nodes[0].wait(lambda: [bool(each.lag) for each in client.info().stores] == [True] * 2)
    topics.send(map(json.dumps, records()))
    for node in nodes:
        node.wait_for_sentences(total)
    assert all(store.tokens for store in client.info().stores)

    assert client.paraphrases("HDA") == expected
    assert run_json("paraphrases", "HDA", "--url", nodes[1].url, env=TOKEN) == expected.model_dump()
    [reply] = topics.ask([{"op": "paraphrases", "phrase": "HDA"}])
    assert reply["result"] == expected.model_dump()
    for node in nodes:
        node.wait(lambda node=node: holds_pair(node))
        node.wait(lambda node=node: node.metric("streamer_paraphrases") > 5)
        node.wait(lambda node=node: node.metric("streamer_paraphrases_pending") == 0)
        assert found(node.client, "physicians") == {"doctors": "synonym"}
    text = "Many physicians at the clinic asked the Harbour Dredging Authority for a permit."
    assert client.compress(text).text == "Many doctors at the clinic asked the HDA for a permit."
    table = run("discover", "--output", "-", "--store", nodes[1].folder, env=TOKEN).stdout
    assert re.search(r"HDA\tHarbour Dredging Authority\t.*\t19\t19\t", table)
    updated_at = nodes[0].metric("streamer_paraphrases_timestamp_seconds")

    client.forget(view={"source": "notes"})
    for node in nodes:
        assert found(node.client, "HDA") == found(node.client, "doctors") == {}
        assert files_holding(node.folder, ["physicians", "dredging"]) == []
    nodes[0].wait(lambda: nodes[0].metric("streamer_paraphrases_timestamp_seconds") > updated_at)
    for node in nodes:
        node.wait((node.folder / FILE).exists)
        assert files_holding(node.folder, ["physicians", "dredging"]) == []
