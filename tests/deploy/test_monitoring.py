"""A real Prometheus scrapes a cluster of one, which has the manifests' settings and real Kafka."""

import json
import re
import socket
import subprocess
import sys
from contextlib import suppress

import httpx
import pytest
import yaml

from tests.deploy.files import DEPLOY, ROOT, SECRETS, alerts, kubernetes_objects, read_yaml
from tests.programs import program
from tests.service import until
from tests.sharing import TIMEOUT, free_port
from tests.topics import Topics

PANELS = json.loads((DEPLOY / "grafana/dashboard.json").read_text())["panels"]
PANEL_QUERIES = [
    target["expr"].replace("$node", ".+").replace("$__rate_interval", "1m")
    for panel in PANELS
    for target in panel.get("targets", [])
]


@pytest.fixture(scope="module")
def objects():
    return {each["kind"]: each for each in kubernetes_objects()}


@pytest.fixture(scope="module")
def node(module_service, broker, objects):
    with Topics(broker) as topics:
        settings = objects["ConfigMap"]["data"] | {"STREAMER_TOKEN": SECRETS["STREAMER_TOKEN"]}
        service = module_service(*topics.options, env=settings).start()
        topics.send(["Prometheus watches the stream.", b"\xff is not UTF-8"])
        service.wait_for_sentences(1)
        service.wait(lambda: service.metric("streamer_refusals_total"))
        service.wait(lambda: service.metric("streamer_lag_messages") == 0)
        yield service


@pytest.fixture(scope="module")
def query(tmp_path_factory, node):
    folder, address = tmp_path_factory.mktemp("prometheus"), f"127.0.0.1:{free_port()}"
    config = read_yaml("prometheus/prometheus.yml")
    config["global"]["scrape_interval"] = "1s"
    config["rule_files"] = [str(DEPLOY / "prometheus" / name) for name in config["rule_files"]]
    config["scrape_configs"][0]["static_configs"] = [{"targets": [f"127.0.0.1:{node.port}"]}]
    (folder / "prometheus.yml").write_text(yaml.safe_dump(config))

    client = httpx.Client(base_url=f"http://{address}", timeout=TIMEOUT)

    def ask(expression):
        reply = client.get("/api/v1/query", params={"query": expression})
        return reply.raise_for_status().json()["data"]["result"]

    def has_rates():
        with suppress(httpx.HTTPError):
            return ask("rate(streamer_tokens_total[1m])")

    flags = ["--config.file=prometheus.yml", f"--web.listen-address={address}", "--log.level=warn"]
    with client, subprocess.Popen([program("prometheus"), *flags], cwd=folder) as prometheus:
        try:
            until(has_rates)
            yield ask
        finally:
            prometheus.kill()


def until_none(offenders):
    """Waits for an empty list, since a scrape that takes over a second leaves a passing gap."""
    until(lambda: not offenders(), seconds=45, explain=offenders)


def metrics_in(expression):
    """The names that are left without labels, ranges, groupings, functions and operators."""
    bare = re.sub(r"\{.*?\}|\[.*?\]|\b(by|on) \(.*?\)|\w+\(", " ", expression)
    return set(re.findall(r"\b[a-z]\w*", bare)) - {"and", "or", "sum"}


def test_every_metric_in_the_dashboard_and_the_alerts_exists(query):
    expressions = PANEL_QUERIES + [rule["expr"] for rule in alerts()]
    assert all(map(metrics_in, expressions))
    used = set().union(*map(metrics_in, expressions))
    until_none(lambda: [name for name in sorted(used) if not query(name)])


def test_every_panel_has_data(query):
    assert PANEL_QUERIES
    until_none(lambda: [expression for expression in PANEL_QUERIES if not query(expression)])
    [tokens] = until(lambda: query("streamer_store_tokens"))
    assert tokens["value"][1] == "5"


def test_a_healthy_node_meets_no_alert_condition(query):
    until_none(lambda: [rule["alert"] for rule in alerts() if query(rule["expr"])])


def test_the_docs_list_every_metric_and_alert(node):
    page = (ROOT / "docs/reference/metrics.md").read_text()
    exposed = re.findall(r"^# TYPE (streamer_\w+)", node.http.get("/metrics").text, re.MULTILINE)
    names = {name for name in exposed if not name.endswith("_created")}
    assert set(re.findall(r"^\| `(streamer_\w+)`", page, re.MULTILINE)) == names
    documented = re.findall(r"^\| `(Streamer\w+)`", page, re.MULTILINE)
    assert documented == [rule["alert"] for rule in alerts()]


def test_the_probes_pass_without_the_token(node, objects):
    [container] = objects["StatefulSet"]["spec"]["template"]["spec"]["containers"]
    for probe in ("startupProbe", "readinessProbe", "livenessProbe"):
        path = container[probe]["httpGet"]["path"]
        assert node.http.get(path, headers={"Host": "pod:8000"}).status_code == 200


def test_the_health_check_of_the_image_passes_only_while_the_service_answers(node):
    [check] = re.findall(r"^ +CMD (\[.*\])", (DEPLOY / "Dockerfile").read_text(), re.MULTILINE)

    def status(port):
        command = [sys.executable, *json.loads(check)[1:]]
        return subprocess.run(command, env={"STREAMER_PORT": str(port)}).returncode

    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        assert (status(node.port), status(silent.getsockname()[1])) == (0, 1)
