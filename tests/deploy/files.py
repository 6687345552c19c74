"""The deployment files, as their own tools read them."""

import json
import os
import subprocess
from pathlib import Path

import yaml

from tests.programs import program

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"
SECRETS = {"STREAMER_TOKEN": "only-for-tests", "GRAFANA_PASSWORD": "only-for-tests"}


def output(name, *arguments):
    done = subprocess.run([program(name), *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def read_compose(**secrets):
    command = [program("docker-compose"), "--env-file", os.devnull, "-f", DEPLOY / "compose.yaml"]
    options = {"capture_output": True, "text": True, "env": secrets}
    return subprocess.run([*command, "config", "--format", "json"], **options)


def compose_services():
    done = read_compose(**SECRETS)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["services"]


def kubernetes_objects():
    return list(yaml.safe_load_all(output("kustomize", "build", DEPLOY / "kubernetes")))


def read_yaml(name):
    return yaml.safe_load((DEPLOY / name).read_text())


def alerts():
    return [
        rule for group in read_yaml("prometheus/alerts.yml")["groups"] for rule in group["rules"]
    ]
