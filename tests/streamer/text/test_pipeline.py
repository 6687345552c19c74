import asyncio

import pytest

from streamer.text import pipeline


@pytest.mark.installs
def test_the_pipeline_is_fetched_inside_a_running_loop_as_in_jupyter(tmp_path, monkeypatch):
    async def cell():
        return pipeline.default_pipeline()

    monkeypatch.setattr(pipeline, "find_spec", lambda name: None)
    monkeypatch.setattr(pipeline, "cache_path", lambda name: tmp_path / "cache" / name)
    assert (asyncio.run(cell()) / "config.cfg").exists()
