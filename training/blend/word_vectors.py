"""Makes word vectors from two pretrained models, and moves them towards WordNet's senses."""

import json
import re
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file
from spacy.lang.en.stop_words import STOP_WORDS
from transformers import AutoModel, AutoTokenizer

from storage.blocks import blocks
from streamer.similarity.vector_codes import normalized
from training.blend.thesaurus import SenseGraph, Thesaurus
from training.judge.network import pretrained_folder

ENCODER = "sentence-transformers/all-mpnet-base-v2"
ENCODER_REVISION = "e8c3b32edf5434bc2275fc9bab85f82640a19130"
_WORDS, _NAMES_AMONG, _WIDTH = 40_000, 25_000, 128
_STEP = 0.5  # Values are rounded to this many standard deviations, so the file compresses well.
_GLOSS, _NEAR, _OPPOSITE = 0.4, 0.5, 0.6


def write_word_vectors(thesaurus: Thesaurus, path: Path) -> None:
    words, embedded = _vocabulary(thesaurus)
    views = [
        _components(encode(words), 256, 0.5),
        0.6 * _components(normalized(embedded), 256, 0.5),
    ]
    vectors = _specialise(_components(np.hstack(views), 256, 0), SenseGraph.of(words, thesaurus))
    # A rotation gives all dimensions one variance, so that one step suits them all.
    rotation = np.linalg.qr(np.random.default_rng(0).standard_normal((_WIDTH, _WIDTH))).Q
    steps = _components(vectors, _WIDTH, 0.2) @ rotation * _WIDTH**0.5 / _STEP
    _save_with_idioms(words, steps.round().astype(np.int8), thesaurus, path)


def _save_with_idioms(
    words: list[str], steps: np.ndarray, thesaurus: Thesaurus, path: Path
) -> None:
    """Saves the words' vectors, and one for each WordNet idiom, made from the idiom's senses."""
    idioms = list(thesaurus.idioms(set(words)))
    graph = SenseGraph.of(words + idioms, thesaurus)
    vectors = np.pad(normalized(steps.astype(np.float32)), ((0, len(idioms)), (0, 0)))
    senses = normalized(graph.senses[len(words) :] @ _synset_vectors(vectors, vectors, graph))
    np.savez_compressed(
        path,
        words=np.frombuffer(" ".join(words).encode(), np.uint8),
        vectors=steps,
        idioms=np.frombuffer(" ".join(idioms).encode(), np.uint8),
        idiom_vectors=(senses * _WIDTH**0.5 / _STEP).round().astype(np.int8),
    )


def _vocabulary(thesaurus: Thesaurus) -> tuple[list[str], np.ndarray]:
    """Returns the commonest words and names of the judge's pretrained model, and their vectors."""
    folder = pretrained_folder()
    pieces = json.loads((folder / "tokenizer.json").read_text())["model"]["vocab"]
    rows: dict[str, int] = {}
    for rank, row in enumerate(sorted(range(len(pieces)), key=lambda row: -pieces[row][1])):
        if len(rows) < _WORDS and (written := re.fullmatch("▁([A-Za-z]+)", pieces[row][0])):
            word = written[1].lower()
            is_name = rank < _NAMES_AMONG and word != written[1]
            if is_name or word in STOP_WORDS or any(thesaurus.senses_of(word)):
                rows.setdefault(word, row)
    table = load_file(folder / "model.safetensors")["deberta.embeddings.word_embeddings.weight"]
    return list(rows), table[list(rows.values())]


@torch.inference_mode()
def encode(texts: list[str], name: str = ENCODER, revision: str = ENCODER_REVISION) -> np.ndarray:
    """Encodes each text as a unit vector, with a pretrained sentence encoder."""
    model = AutoModel.from_pretrained(name, revision=revision)
    pieces = AutoTokenizer.from_pretrained(name, revision=revision)(texts)["input_ids"]
    vectors = np.zeros((len(texts), model.config.hidden_size), np.float32)
    for length in set(map(len, pieces)):
        for rows in blocks((row for row, ids in enumerate(pieces) if len(ids) == length), 128):
            states = model(torch.tensor([pieces[row] for row in rows])).last_hidden_state
            vectors[rows] = states.mean(1).numpy()
    return normalized(vectors)


def _specialise(pretrained: np.ndarray, graph: SenseGraph) -> np.ndarray:
    """Moves each word's vector towards its senses, as WordNet's glosses and links place them."""
    vectors = pretrained
    for _ in range(2):
        synsets = _synset_vectors(vectors, pretrained, graph)
        vectors = normalized(pretrained + normalized(graph.senses @ synsets))
    return vectors


def _synset_vectors(vectors: np.ndarray, for_glosses: np.ndarray, graph: SenseGraph) -> np.ndarray:
    glosses = normalized(graph.glosses @ for_glosses)
    glosses = normalized(glosses - glosses.mean(axis=0) * glosses.any(axis=1, keepdims=True))
    synsets = normalized(normalized(graph.senses.T @ vectors) + _GLOSS * glosses)
    synsets = normalized(synsets - _OPPOSITE * normalized(graph.opposite @ synsets))
    return normalized(synsets + _NEAR * normalized(graph.near @ synsets))


def _components(vectors: np.ndarray, count: int, whitening: float) -> np.ndarray:
    """Projects onto the principal components. A `whitening` of 1 gives each the same variance."""
    centred = vectors - vectors.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    return normalized(centred @ axes[:, -count:] / variances[-count:] ** (whitening / 2))
