"""Times the programs that do like jobs, each on one thread and at its fastest fair setting."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import cache, partial

import numpy as np

from benchmarks.measure import own_cpu_seconds
from benchmarks.speed.interfaces import Interface, http_senders
from storage.blocks import blocks
from streamer import Store
from streamer.models.encoder import MINILM

TEXTS_A_RUN, WORD2VEC_WIDTH = 64, 100


def in_process(name, send):
    return Interface(name, send, time.process_time)


@cache
def minilm_cosines():
    """This is 8-bit MiniLM in ONNX Runtime. Its batches are sorted by length, to spare padding."""
    import onnxruntime
    from tokenizers import Tokenizer

    folder, options = MINILM.locate(), onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(folder / "onnx/model_quantized.onnx", options)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()

    def cosines(requests):
        pieces = [tokenizer.encode(each[side]).ids for each in requests for side in "ab"]
        vectors = np.empty((len(pieces), 384), np.float32)
        for rows in blocks(np.argsort(list(map(len, pieces))), TEXTS_A_RUN):
            ids = np.zeros((len(rows), len(pieces[rows[-1]])), np.int64)
            for place, row in enumerate(rows):
                ids[place, : len(pieces[row])] = pieces[row]
            mask = (ids > 0).astype(np.int64)
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": ids * 0}
            vectors[rows] = np.einsum("tpw,tp->tw", session.run(None, inputs)[0], np.float32(mask))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return (vectors[::2] * vectors[1::2]).sum(axis=1)

    return cosines


def minilm():
    cosines = minilm_cosines()
    return [
        in_process("8-bit MiniLM", lambda requests: [cosines([each]) for each in requests]),
        in_process("8-bit MiniLM, batches", cosines),
    ]


@contextmanager
def served_minilm():
    command = [sys.executable, "-m", "benchmarks.speed.peer_server"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            send = http_senders(int(server.stdout.readline()))["HTTP"]
            yield [Interface("8-bit MiniLM over HTTP", send, partial(own_cpu_seconds, server.pid))]
        finally:
            server.kill()


@cache
def most_similar(folder):
    """Searches as many vectors as the index has whole terms. Their values cost nothing."""
    from gensim.models import KeyedVectors

    with Store(folder) as store:
        terms = int(np.count_nonzero(store.evidence().index().are_terms))
    vectors, chance = KeyedVectors(WORD2VEC_WIDTH), np.random.default_rng(0)
    vectors.add_vectors(list(map(str, range(terms))), chance.normal(size=(terms, WORD2VEC_WIDTH)))

    def send(requests):
        for request in requests:
            vectors.most_similar(str(chance.integers(terms)), topn=request.get("k", 10))

    return [in_process(f"gensim, {terms:,} x {WORD2VEC_WIDTH}", send)]


@cache
def llmlingua(python):
    """Runs LLMLingua-2 without padding, in the interpreter that has it, and adds up its times."""
    command = [python, "-u", "-m", "benchmarks.compression_systems", "llmlingua"]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    spent = []

    def send(requests):
        for request in requests:
            task = {"source": request["text"], "ratio": request["ratio"]}
            print(json.dumps(task), file=process.stdin, flush=True)
            spent.append(json.loads(process.stdout.readline())["cpu_seconds"])

    return [Interface("LLMLingua-2", send, lambda: sum(spent))]


def lexrank():
    from benchmarks.summaries import baselines

    return [in_process("LexRank", lambda requests: [baselines(it["documents"]) for it in requests])]


@cache
def parser():
    """Nothing else repairs translations, so the measure is a bare parse of the same sentences."""
    import spacy

    from streamer.text.pipeline import default_pipeline

    nlp = spacy.load(default_pipeline())

    def send(requests):
        for request in requests:
            list(nlp.pipe(each for version in request["translations"].values() for each in version))

    return [in_process("spaCy's parse", send)]


def peers_of(workload, folder, llmlingua_python):
    """Returns a workload's peer for single requests, and then for batches if that is faster."""
    if workload.name.startswith("similarity"):
        return minilm()
    match workload.op:
        case "neighbors":
            return most_similar(folder)
        case "compress" if llmlingua_python:
            return llmlingua(llmlingua_python)
        case "summarize":
            return lexrank()
        case "repair":
            return parser()
    return []
