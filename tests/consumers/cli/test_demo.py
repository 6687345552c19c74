import csv
import sys

from consumers.cli.demo import speech_files
from streamer import Store

# `Service` runs `serve` with its options, and this runs `demo --serve` with them instead.
DEMO = """import sys
sys.argv[1:2] = ["demo", "--serve"]
from consumers.cli.main import main
main()"""


def test_the_demo_resumes_at_the_speech_after_the_last_that_its_store_has(service):
    with (speech_files()[0].parents[1] / "metadata.csv").open(encoding="utf-8") as file:
        *_, stopped, last = sorted(csv.DictReader(file), key=lambda row: row["date"])
    demo = service(command=[sys.executable, "-c", DEMO], env={"BROWSER": "true"})  # It opens none.
    with Store(demo.folder) as store:
        store.add(["So far."], time=stopped["date"], source=stopped["president_full"])
    demo.start().wait(lambda: "All the speeches are in." in demo.log)
    assert demo.client.info(view={"until": last["date"]}).sentences == 1
    assert demo.client.info(view={"since": last["date"]}).sentences > 100
