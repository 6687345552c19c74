"""Runs one compressor for compression_quality.py, with a line of JSON for each input and output.

This file is also run against an older checkout, so it uses nothing of Streamer but `Store`.
"""

import json
import sys
import time
from types import SimpleNamespace
from unittest.mock import patch

from streamer import Store

LLMLINGUA = "microsoft/llmlingua-2-bert-base-multilingual-cased-meetingbank"
WARM_UP = "We met on Monday in order to talk about the new budget for the school."


def streamer_compressor(store):
    """Returns a function from a sentence and a ratio to the output and its risk, if it has one."""

    def compress(source, ratio):
        result = store.compress(source, ratio=ratio)
        return result.text, getattr(result, "risk", None)

    return compress


def llmlingua_compressor(*, padded):
    """Returns the same function for LLMLingua-2, whose output gets a capital and mended spaces.

    Its rate counts words and marks, where it would download GPT-3.5's tokenizer to count tokens.
    As shipped it pads each sentence to 512 tokens, which only makes it slower.
    """
    import torch
    from llmlingua import PromptCompressor

    torch.set_num_threads(1)
    with patch("tiktoken.encoding_for_model", return_value=SimpleNamespace(encode=str.split)):
        model = PromptCompressor(LLMLINGUA, "cpu", {"trust_remote_code": False}, {}, True)

    def compress(source, ratio):
        if not padded:
            model.max_seq_len = len(model.tokenizer.tokenize(source)) + 2
        result = model.compress_prompt_llmlingua2(
            [source],
            ratio,
            force_tokens=list(".,?!"),
            drop_consecutive=True,
            return_word_label=True,
            word_sep="\t",
        )
        return spaced_as(source, result["fn_labeled_original_prompt"].split("\t")), None

    return compress


def spaced_as(source, marked_words):
    """Joins the words that are marked 1, with a space only where the source has one between."""
    output, at, kept_to = "", 0, 0
    for word, mark in map(str.split, marked_words):
        # The model's vocabulary lacks some marks, such as curly quotes.
        word = source[at:].lstrip()[0] if word == "[UNK]" else word
        at = source.index(word, at) + len(word)
        if mark == "1":
            apart = " " in source[kept_to:at] and word not in ".,;:?!"
            output, kept_to = output + " " * apart + word, at
    output = output.strip()
    return output[:1].upper() + output[1:]


def main(system, folder=None):
    with Store(folder) as store:
        if system.startswith("llmlingua"):
            compress = llmlingua_compressor(padded=system == "llmlingua-padded")
        else:
            compress = streamer_compressor(store)
        compress(WARM_UP, 0.5)
        for task in map(json.loads, sys.stdin):
            began = time.process_time()
            text, risk = compress(task["source"], task["ratio"])
            seconds = time.process_time() - began
            print(json.dumps(task | {"text": text, "risk": risk, "cpu_seconds": seconds}))


if __name__ == "__main__":
    main(*sys.argv[1:])
