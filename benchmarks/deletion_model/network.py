"""`streamer/compression/deletion/model.py` again, in torch and for batches."""

from collections.abc import Sequence
from itertools import accumulate, chain

import torch
import transformers
from torch import Tensor, nn
from torch.nn import functional

from benchmarks.deletion_model.lessons import IGNORED, Lesson
from streamer.compression.choices import Style
from streamer.compression.deletion.features import word_pieces
from streamer.compression.deletion.model import OUTPUTS, SKIPS, DeletionModel

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
TOKEN_UNITS, SEAM_UNITS, FLAW_UNITS = 256, 64, 128
PIECE_DROPOUT, STATE_DROPOUT = 0.08, 0.1

Batch = dict[str, Tensor]


class Network(nn.Module):
    def __init__(self, features: Sequence[str]) -> None:
        super().__init__()
        self.vocabulary = transformers.AutoTokenizer.from_pretrained(PRETRAINED).get_vocab()
        self.columns = {name: column for column, name in enumerate(features)}
        self.encoder = transformers.AutoModel.from_pretrained(
            PRETRAINED,
            add_pooling_layer=False,
            hidden_act="gelu_pytorch_tanh",
            hidden_dropout_prob=STATE_DROPOUT,
            attention_probs_dropout_prob=0.0,
        )
        self.encoder.embeddings.word_embeddings.requires_grad_(False)
        width = self.encoder.config.hidden_size
        self.features = nn.Parameter(torch.zeros(len(features), width))
        self.lengths = nn.Parameter(torch.zeros(3, width))
        self.tasks = nn.Parameter(torch.zeros(len(Style) + 1, width))
        self.token_hidden = nn.Linear(2 * width, TOKEN_UNITS)
        self.token_output = nn.Linear(TOKEN_UNITS, OUTPUTS)
        self.seam_before = nn.Linear(2 * width, SEAM_UNITS)
        self.seam_after = nn.Linear(2 * width, SEAM_UNITS)
        self.seam_skips = nn.Parameter(torch.zeros(SKIPS, SEAM_UNITS))
        self.seam_output = nn.Linear(SEAM_UNITS, 1)
        self.flaw_hidden = nn.Linear(2 * width, FLAW_UNITS)
        self.flaw_output = nn.Linear(FLAW_UNITS, 1)

    def batch(self, lessons: Sequence[Lesson]) -> Batch:
        rows = list(map(self._tensors, lessons))
        return {
            name: nn.utils.rnn.pad_sequence(
                [row[name] for row in rows], True, IGNORED if name == "successors" else 0
            )
            for name in rows[0]
        }

    def loss(self, batch: Batch) -> Tensor:
        def binary(logits: Tensor, answers: Tensor, counted: Tensor) -> Tensor:
            return functional.binary_cross_entropy_with_logits(
                logits, answers, counted, None, None, "sum"
            )

        if "flaws" in batch:
            counted = torch.arange(batch["flaws"].shape[1]) < batch["size"] - 1
            return 3 * binary(self.flaws(batch), batch["flaws"], counted.float()) / len(counted)
        logits, seams = self.survival(batch)
        given_head = torch.where(batch["head_kept"] > 0, logits[..., 1], logits[..., 2])
        words = sum(
            binary(x, batch["kept"], batch["is_word"]) for x in (logits[..., 0], given_head)
        )
        successors = functional.cross_entropy(seams.mT, batch["successors"], reduction="sum")
        return (words + 2 * successors) / len(logits)

    def survival(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Over the words, between the start and the end: their logits, and each seam's."""
        own, heads = self._states(batch, "words", "heads")
        logits = self.token_output(self.token_hidden(torch.cat([own, heads], -1)).relu())
        before = self.seam_before(torch.cat([own, own.roll(-1, 1)], -1))
        after = self.seam_after(torch.cat([own, own.roll(1, 1)], -1))
        places = torch.arange(own.shape[1])
        skips = places - places[:, None] - 1
        hidden = before[:, :, None] + after[:, None] + self.seam_skips[skips.clip(0, SKIPS - 1)]
        skipped = functional.logsigmoid(-logits[..., 3])
        through = skipped.cumsum(1)
        seams = self.seam_output(hidden.relu())[..., 0]
        seams = seams + (through - skipped)[:, None] - through[:, :, None]
        is_possible = (skips >= 0) & (places < batch["size"][:, None])
        return logits, seams.masked_fill(~is_possible, -1e4)

    def flaws(self, batch: Batch) -> Tensor:
        [own] = self._states(batch, "words")
        hidden = self.flaw_hidden(torch.cat([own, own.roll(-1, 1)], -1))
        return self.flaw_output(hidden.relu())[..., 0]

    def export(self) -> DeletionModel:
        """Without the pieces that English text does not need."""
        weights = {name: each.numpy() for name, each in self.state_dict().items()}
        needed = (p for p in self.vocabulary if p.isascii() or p in "£€")
        pieces = sorted((p for p in needed if not p.startswith("[unused")), key=self.vocabulary.get)
        table = weights.pop("encoder.embeddings.word_embeddings.weight")
        weights["pieces"] = table[[self.vocabulary[piece] for piece in pieces]]
        return DeletionModel(pieces, list(self.columns), weights)

    def _states(self, batch: Batch, *places: str) -> list[Tensor]:
        pieces = batch["pieces"]
        inputs = self.encoder.embeddings.word_embeddings(pieces)
        inputs = inputs * (torch.rand(*pieces.shape, 1) >= PIECE_DROPOUT * self.training)
        request = (batch["lengths"] @ self.lengths)[:, None] + self.tasks[batch["task"]]
        inputs = inputs + batch["features"] @ self.features + request
        with torch.autocast("cpu", torch.bfloat16, enabled=self.training):
            states = self.encoder(inputs_embeds=inputs, attention_mask=pieces > 0)[0].float()
        return [states[torch.arange(len(pieces))[:, None], batch[name]] for name in places]

    def _tensors(self, lesson: Lesson) -> Batch:
        reading = lesson.reading
        pieces = word_pieces(reading.forms, self.vocabulary)
        starts = [0, *accumulate(map(len, pieces))]
        marks = torch.zeros(len(pieces), len(self.columns))
        marked = [(at, self.columns[f]) for at, row in enumerate(reading.features, 1) for f in row]
        marks[tuple(zip(*marked, strict=True))] = 1
        row = {
            "pieces": [self.vocabulary[piece] for piece in chain(*pieces)],
            "lengths": list(map(float, reading.lengths)),
            "task": [reading.task],
            "size": [len(lesson.places["words"])],
            **{name: [starts[at + 1] for at in each] for name, each in lesson.places.items()},
            **lesson.answers,
        }
        features = marks.repeat_interleave(torch.tensor(list(map(len, pieces))), 0)
        return {"features": features} | {name: torch.tensor(each) for name, each in row.items()}
