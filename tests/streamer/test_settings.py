import math
import pickle
from pathlib import Path

import numpy as np
import pytest

from consumers.settings import HttpSettings, KafkaSettings
from streamer import EngineSettings, IngestSettings, StreamerError


def test_values_take_the_types_of_their_fields():
    engine = EngineSettings(grammar=["a.tsv", Path("b.tsv")], weights="w.json", frames="")
    assert engine.grammar == (Path("a.tsv"), Path("b.tsv"))
    assert (engine.weights, engine.frames) == (Path("w.json"), None)
    ingest = IngestSettings(batch_tokens=1e6, seed=np.int64(7))
    assert (repr(ingest.batch_tokens), repr(ingest.seed)) == ("1000000", "7")


@pytest.mark.parametrize(
    ("group", "values", "message"),
    [
        (IngestSettings, {"bits": 8}, "bits: .* 64"),
        (IngestSettings, {"syntax_share": 1.5}, "syntax_share: .* 1"),
        (IngestSettings, {"syntax_share": math.nan}, "syntax_share: "),
        (IngestSettings, {"threshold": "many"}, "threshold: .* integer"),
        (IngestSettings, {"retain_gb": math.nan}, "retain_gb must be more than 0"),
        (EngineSettings, {"grammar": "a.tsv"}, "grammar: .* tuple"),
        (HttpSettings, {"port": 70_000}, "port: .* 65535"),
    ],
)
def test_a_bad_value_is_named(group, values, message):
    with pytest.raises(StreamerError, match=message):
        group(**values)


def test_settings_can_be_hashed_and_pickled():
    settings = EngineSettings(grammar=["a.tsv"])
    assert {settings} == {pickle.loads(pickle.dumps(settings))}


def test_secrets_are_not_printed():
    assert "hidden" not in f"{HttpSettings(token='hidden')}{KafkaSettings(sasl_password='hidden')}"


def test_a_pipeline_folder_may_be_a_path():
    assert EngineSettings(pipeline=Path("my-pipeline")).pipeline == "my-pipeline"
