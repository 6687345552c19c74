"""Implements `streamer serve`, which runs the service."""

from consumers.cli.target import StoreSettings
from consumers.settings import ServiceSettings


def serve(target: StoreSettings, settings: ServiceSettings) -> None:
    """Run the service: the Kafka consumers, HTTP, metrics and the console.

    Without --brokers it takes sentences over HTTP alone.

    Example: streamer serve --store corpus --brokers 127.0.0.1:9092
    """
    from consumers.web import serve

    serve.serve(target.store, settings)
