import re
from importlib.metadata import version
from pathlib import Path

import kubernetes_validate
import pytest
import yaml

from tests.deploy.files import (
    DEPLOY,
    SECRETS,
    alerts,
    compose_services,
    kubernetes_objects,
    output,
    read_compose,
    read_yaml,
)
from tests.service import run

pytestmark = pytest.mark.installs

ALERT_TESTS = Path(__file__).with_name("alerts.yml")
DOCKERFILE = (DEPLOY / "Dockerfile").read_text()


@pytest.fixture(scope="module")
def services():
    return compose_services()


@pytest.fixture(scope="module")
def objects():
    return kubernetes_objects()


@pytest.fixture
def pod(objects):
    [nodes] = [each for each in objects if each["kind"] == "StatefulSet"]
    return nodes["spec"]["template"]["spec"]


@pytest.mark.parametrize("missing", SECRETS)
def test_compose_has_no_default_secret(missing):
    done = read_compose(**{name: value for name, value in SECRETS.items() if name != missing})
    assert done.returncode != 0
    assert missing in done.stderr


def test_compose_publishes_only_on_loopback_and_mounts_files_that_exist(services):
    assert set(services) == {"kafka", "streamer", "prometheus", "grafana"}
    for service in services.values():
        assert {port["host_ip"] for port in service["ports"]} == {"127.0.0.1"}
        for volume in service["volumes"]:
            assert volume["type"] == "volume" or Path(volume["source"]).exists()


def test_compose_services_find_each_other(services):
    def address(name):
        return f"{name}:{services[name]['ports'][0]['target']}"

    [job] = read_yaml("prometheus/prometheus.yml")["scrape_configs"]
    [source] = read_yaml("grafana/provisioning/datasources/prometheus.yaml")["datasources"]
    listeners = services["kafka"]["environment"]["KAFKA_ADVERTISED_LISTENERS"].split(",")
    assert job["static_configs"] == [{"targets": [address("streamer")]}]
    assert source["url"] == f"http://{address('prometheus')}"
    assert f"INTERNAL://{services['streamer']['environment']['STREAMER_BROKERS']}" in listeners


def test_manifests_fit_the_strict_schema(objects):
    assert {each["kind"] for each in objects} == {"ConfigMap", "Service", "StatefulSet"}
    for each in objects:
        kubernetes_validate.validate(each, "1.30", strict=True)


def test_service_links_cannot_pass_for_settings(pod):
    assert pod["enableServiceLinks"] is False


def test_all_run_this_version_of_the_image_as_its_user(services, pod):
    containers = [services["streamer"], *pod["initContainers"], *pod["containers"]]
    assert {each["image"] for each in containers} == {f"streamer:{version('phrase-streamer')}"}
    user = "{runAsUser}:{runAsGroup}".format(**pod["securityContext"])
    assert re.findall(r"^USER (.+)", DOCKERFILE, re.MULTILINE) == [user]


def test_every_variable_is_a_setting_of_serve(services, objects):
    variables = set(re.findall(r"STREAMER_(\w+)", f"{DOCKERFILE} {services} {objects}"))
    flags = set(re.findall(r"--([\w-]+)", run("serve", "--help", env={"COLUMNS": "200"}).stdout))
    assert "ADVERTISE" in variables
    assert {name.lower().replace("_", "-") for name in variables} <= flags


def test_promtool_accepts_the_configuration():
    assert "SUCCESS" in output("promtool", "check", "config", DEPLOY / "prometheus/prometheus.yml")


def test_every_alert_fires_when_it_should_and_only_then():
    cases = yaml.safe_load(ALERT_TESTS.read_text())["tests"]
    checks = [check for case in cases for check in case["alert_rule_test"]]
    fired = {check["alertname"] for check in checks if "exp_alerts" in check}
    assert fired == {rule["alert"] for rule in alerts()}
    assert "SUCCESS" in output("promtool", "test", "rules", ALERT_TESTS)
