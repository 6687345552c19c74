"""Defines the deletion network: a pretrained encoder, with heads for words, seams and flaws.

A seam is a pair of source words that follow each other in the output.
"""

from collections.abc import Sequence

import torch
import transformers
from torch import Tensor, nn
from torch.nn import functional

from streamer.compression.deletion.features import encode, word_piece_tokenizer
from streamer.compression.style import Style
from training.deletion.examples import IGNORED, TrainingExample

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
WORD_UNITS, SEAM_UNITS, FLAW_UNITS = 256, 64, 128
PIECE_DROPOUT, STATE_DROPOUT = 0.08, 0.1
# A word's logits: that it stays (less sure than the chain), that it stays if its head does, that
# it stays if its head goes, and that a cut stops at it.
WORD_OUTPUTS = 4
# Cuts of this many words or more share one embedding.
SKIPS = 12

Batch = dict[str, Tensor]


class TorchNetwork(nn.Module):
    def __init__(self, features: Sequence[str]) -> None:
        super().__init__()
        self.columns = {name: column for column, name in enumerate(features)}
        self.encoder = transformers.AutoModel.from_pretrained(
            PRETRAINED,
            add_pooling_layer=False,
            attn_implementation="eager",  # the faster on a CPU, at these lengths
            hidden_dropout_prob=STATE_DROPOUT,
            attention_probs_dropout_prob=0.0,
        )
        rows = _english_pieces()
        self.vocabulary = {piece: row for row, piece in enumerate(rows)}
        self.tokenizer = word_piece_tokenizer(self.vocabulary)
        table = self.encoder.get_input_embeddings().weight[list(rows.values())]
        self.encoder.set_input_embeddings(nn.Embedding.from_pretrained(table.detach()))
        width = self.encoder.config.hidden_size
        self.features = nn.Parameter(torch.zeros(len(features), width))
        self.lengths = nn.Parameter(torch.zeros(3, width))
        self.tasks = nn.Parameter(torch.zeros(len(Style) + 1, width))
        self.word_head = _head(2 * width, WORD_UNITS, WORD_OUTPUTS)
        self.flaw_head = _head(2 * width, FLAW_UNITS, 1)
        self.seam_before = nn.Linear(2 * width, SEAM_UNITS)
        self.seam_after = nn.Linear(2 * width, SEAM_UNITS)
        self.seam_skips = nn.Parameter(torch.zeros(SKIPS, SEAM_UNITS))
        self.seam_output = nn.Linear(SEAM_UNITS, 1)

    def forward(
        self,
        pieces: Tensor,
        features: Tensor,
        lengths: Tensor,
        task: Tensor,
        firsts: Tensor,
        seconds: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Returns each pair's logits as a word, as a seam with each other pair, and as a flaw."""
        inputs = self.encoder.get_input_embeddings()(pieces)
        if self.training:
            inputs = inputs * (torch.rand(*pieces.shape, 1) >= PIECE_DROPOUT)
        request = (lengths @ self.lengths)[:, None] + self.tasks[task]
        inputs = inputs + features @ self.features + request
        with torch.autocast("cpu", torch.bfloat16, enabled=self.training):
            states = self.encoder(inputs_embeds=inputs, attention_mask=pieces > 0)[0].float()
        rows = torch.arange(pieces.shape[0])[:, None]
        own = states[rows, firsts]
        pairs = torch.cat([own, states[rows, seconds]], -1)
        words = self.word_head(pairs)
        return words, self._seams(own, words[..., 3]), self.flaw_head(pairs)[..., 0]

    def batch(self, examples: Sequence[TrainingExample]) -> Batch:
        rows = [
            encode(it.network_input, self.tokenizer, self.columns) | it.answers for it in examples
        ]
        return {
            name: nn.utils.rnn.pad_sequence(
                [torch.tensor(row[name]) for row in rows], True, IGNORED * (name == "successors")
            )
            for name in rows[0]
        }

    def loss(self, batch: Batch) -> Tensor:
        def binary(logits: Tensor, answers: Tensor) -> Tensor:
            return functional.binary_cross_entropy_with_logits(
                logits, answers, batch["counted"], reduction="sum"
            )

        inputs = ("pieces", "features", "lengths", "task", "firsts", "seconds")
        words, seams, flaws = self(*(batch[name] for name in inputs))
        if "flaws" in batch:
            return binary(flaws, batch["flaws"]) / len(flaws)
        given_head = torch.where(batch["head_kept"] > 0, words[..., 1], words[..., 2])
        kept = binary(words[..., 0], batch["kept"]) + binary(given_head, batch["kept"])
        seams = seams.masked_fill(batch["firsts"][:, None] == 0, -1e4)  # padding
        successors = functional.cross_entropy(seams.mT, batch["successors"], reduction="sum")
        return (kept + 2 * successors) / len(words)

    def _seams(self, words: Tensor, stops: Tensor) -> Tensor:
        """Computes the logit that the column's word comes next after the row's."""
        places = torch.arange(words.shape[1])
        following = words[:, (places + 1).clamp(max=words.shape[1] - 1)]
        before = self.seam_before(torch.cat([words, following], -1))
        after = self.seam_after(torch.cat([words, words[:, (places - 1).clamp(min=0)]], -1))
        skips = places - places[:, None] - 1
        hidden = before[:, :, None] + after[:, None] + self.seam_skips[skips.clip(0, SKIPS - 1)]
        skipped = -functional.softplus(stops)
        through = skipped.cumsum(1)
        seams = self.seam_output(hidden.relu())[..., 0]
        seams = seams + (through - skipped)[:, None] - through[:, :, None]
        return seams.masked_fill(skips < 0, -1e4)


def _english_pieces() -> dict[str, int]:
    """Maps the word pieces that English needs to their pretrained rows. Padding stays first."""
    rows = transformers.AutoTokenizer.from_pretrained(PRETRAINED).get_vocab()
    needed = (p for p in rows if (p.isascii() or p in "£€") and not p.startswith("[unused"))
    return {piece: rows[piece] for piece in sorted(needed, key=rows.get)}


def _head(inputs: int, units: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, units), nn.ReLU(), nn.Linear(units, outputs))
