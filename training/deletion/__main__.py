"""Fine-tunes a pretrained encoder into the deletion network. It needs the `train` extra."""

from argparse import ArgumentParser

from streamer.compression.compressor import Compressor
from streamer.models.toolkit import Toolkit
from training.command import read_command
from training.compression_data import CompressionSets
from training.deletion.examples import ShortenedSentence
from training.deletion.labels import PROOFREADINGS, SHORTENINGS, read_labels


def main() -> None:
    job = read_command("deletion", ArgumentParser(description=__doc__))
    # These need torch, and --help should work without it.
    from training.deletion.export import export
    from training.deletion.loop import train

    sets, parse = CompressionSets(job.input), Compressor(Toolkit()).parse
    learning, _ = sets.learning_and_tuning_pairs()
    published = [
        ShortenedSentence(sentence, pair.references, style)
        for style, pairs in learning.items()
        for pair, sentence in zip(pairs, parse(pair.source for pair in pairs), strict=True)
    ]
    shortened, proofread = (
        read_labels(path, sets.corpus_lines(), parse) for path in (SHORTENINGS, PROOFREADINGS)
    )
    export(train(published, shortened, proofread), published[0].sentence, job.output("model.onnx"))


if __name__ == "__main__":
    main()
