"""Implements `streamer models fetch`, which downloads the models that are not shipped."""

from consumers.cli.output import AsJson, print_outcome


def fetch(as_json: AsJson = False) -> None:
    """Download every model that is not shipped, for an image or a machine without a network.

    Example: streamer models fetch
    """
    from streamer.models.encoder import MINILM
    from streamer.models.entailment import DEBERTA
    from streamer.text.pipeline import default_pipeline

    places = {
        "encoder": str(MINILM.locate()),
        "entailment": str(DEBERTA.locate()),
        "pipeline": str(default_pipeline()),
    }
    print_outcome(
        "\n".join(f"{name}: {place}" for name, place in places.items()), {**places}, as_json
    )
