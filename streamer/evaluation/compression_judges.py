"""Rates outputs with pretrained models in place of the paper's human judges.

The models need the `judges` extra.
"""

import json
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from streamer.errors import InputError, UnavailableError

ENTAILMENT_MODEL = "facebook/bart-large-mnli"
GRAMMAR_MODEL = "openai-community/gpt2"
_BATCH = 8

Texts = tuple[str, ...]


class Judges:
    """Scores meaning and grammar with large models, and caches the slow results on disk."""

    def __init__(self) -> None:
        try:
            import torch
            import transformers
        except ImportError:
            raise InputError("--judges needs the `judges` extra: pip install '.[judges]'") from None
        transformers.logging.disable_progress_bar()
        self._torch, self._transformers = torch, transformers
        self._folder = user_cache_path("streamer", ensure_exists=True)

    def entailment(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """Returns, for each pair, the probability that the first text entails the second."""
        return _cached(self._folder / "entailment.jsonl", pairs, self._entail)

    def grammar(self, texts: Sequence[str]) -> list[float]:
        """Returns each text's mean log probability per token under GPT-2."""
        return _cached(self._folder / "grammar.jsonl", [(t,) for t in texts], self._mean_log_probs)

    def _entail(self, pairs: Sequence[Texts]) -> list[float]:
        tokenizer, model = self._entailer
        inputs = tokenizer(*map(list, zip(*pairs, strict=True)), padding=True, return_tensors="pt")
        with self._torch.inference_mode():
            chances = model(**inputs).logits.float().softmax(-1)
        return list(chances[:, model.config.label2id["entailment"]].tolist())

    def _mean_log_probs(self, texts: Sequence[Texts]) -> list[float]:
        tokenizer, model = self._language_model
        tokenizer.pad_token = tokenizer.eos_token
        lines = [tokenizer.bos_token + text for (text,) in texts]
        inputs = tokenizer(lines, padding=True, return_tensors="pt")
        with self._torch.inference_mode():
            log_probs = model(**inputs).logits[:, :-1].log_softmax(-1)
        chosen = log_probs.gather(-1, inputs.input_ids[:, 1:, None])[..., 0]
        mask = inputs.attention_mask[:, 1:]
        return list(((chosen * mask).sum(1) / mask.sum(1)).tolist())

    @cached_property
    def _entailer(self) -> tuple[Any, Any]:
        kind = self._transformers.AutoModelForSequenceClassification
        return self._load(kind, ENTAILMENT_MODEL, self._torch.bfloat16)

    @cached_property
    def _language_model(self) -> tuple[Any, Any]:
        kind = self._transformers.AutoModelForCausalLM
        return self._load(kind, GRAMMAR_MODEL, self._torch.float32)

    def _load(self, kind: Any, name: str, dtype: Any) -> tuple[Any, Any]:
        try:
            tokenizer = self._transformers.AutoTokenizer.from_pretrained(name)
            return tokenizer, kind.from_pretrained(name, dtype=dtype)
        except OSError as error:
            raise UnavailableError(f"Could not fetch {name}: {error}") from None


def _cached(
    path: Path, questions: Sequence[Texts], answer: Callable[[Sequence[Texts]], list[float]]
) -> list[float]:
    path.touch()
    lines = [line for line in path.read_text().splitlines() if line.endswith("]")]
    known = {tuple(texts): verdict for *texts, verdict in map(json.loads, lines)}
    new = sorted(set(questions) - known.keys(), key=lambda texts: (sum(map(len, texts)), texts))
    for start in range(0, len(new), _BATCH):
        batch = new[start : start + _BATCH]
        known.update(zip(batch, answer(batch), strict=True))
        with path.open("a") as file:
            file.writelines("\n" + json.dumps([*texts, known[texts]]) for texts in batch)
    return [known[texts] for texts in questions]
