"""Runs the sentence consumer without the rest of the service, which takes long to start."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

from consumers.events import KafkaStatus
from consumers.kafka.sentence_consumer import SentenceConsumer
from consumers.service.writer_process import take_id
from consumers.settings import ConsumerSettings, ServiceSettings
from storage.reader import Reader
from streamer.ingest.learner import Learner
from tests.service import until
from tests.sharing import TIMEOUT


def consume(folder, settings, report, stopping):
    with Learner(folder, settings.ingest) as learner:
        if settings.consumer.replace:
            take_id(learner, settings.consumer.replace)
        SentenceConsumer(learner, settings, f"http://{folder.name}.invalid", report, stopping).run()


class Consumer:
    def __init__(self, folder, kafka, **options):
        self.folder, self.statuses = folder, [KafkaStatus(connected=False)]
        settings = ServiceSettings(kafka=kafka, consumer=ConsumerSettings(**options))
        self._stopping = Event()
        self._running = ThreadPoolExecutor(1).submit(
            consume, folder, settings, self._note, self._stopping.is_set
        )

    @property
    def status(self):
        return self.statuses[-1]

    @property
    def problems(self):
        return " ".join(each.problem.message for each in self.statuses if each.problem)

    def sentences(self):
        with Reader(self.folder) as reader:
            return reader.manifest.corpora["ngram"].sentences

    def wait(self, condition):
        def check():
            assert not self._running.done(), self._running.result()
            return condition()

        return until(check, explain=lambda: self.problems)

    def ready(self):
        self.wait(lambda: self.status.connected and not self.status.problem)
        return self

    def wait_for_sentences(self, count):
        self.wait(lambda: self.status.connected and self.sentences() >= count)

    def failure(self):
        return str(self._running.exception(TIMEOUT))

    def stop(self):
        self._stopping.set()
        self._running.exception(TIMEOUT)

    def _note(self, event):
        if isinstance(event, KafkaStatus):
            self.statuses.append(event)
