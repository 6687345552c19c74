"""Lucene's own parser of synonym files, which Solr, Elasticsearch and OpenSearch all use."""

import subprocess
from pathlib import Path

from tests.programs import maven_jars, program

HERE = Path(__file__).parent


def parse_synonyms(text):
    """The mappings from one term to another that Lucene reads in a synonym file."""
    jars = maven_jars("lucene", HERE / "pom.xml")
    command = [program("java"), "-cp", f"{jars}/*", HERE / "Synonyms.java"]
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return {tuple(line.split("\t")) for line in done.stdout.splitlines()}
