"""The judge's network: a pretrained entailment model, rebuilt to be quick on short texts."""

import json
from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from safetensors.torch import load_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from torch import Tensor, nn
from torch.nn import functional

from streamer.models.judge import EditLabel, JudgeLabel
from streamer.models.judge_input import POOLS, REACH, Role, Sight

PRETRAINED = "cross-encoder/nli-deberta-v3-xsmall"
REVISION = "a150876415327c80daeff35ca6f68f5ed8cf5c24"
WIDTH, HEADS, LAYERS = 384, 6, 12
PIECES = 48_000
FROZEN_LAYERS = 3
EMBEDDING_STEP = 0.33  # in standard deviations; coarse steps make the file compress well

_UNSEEN = -1e4
# Attention to removed pieces is learned in these units, so that it moves as fast as the rest.
_REMOVED_UNIT = 10.0
_CONTRADICTION, _ENTAILMENT, _NEUTRAL = range(3)
_STARTS_AS = {
    JudgeLabel.SAME: _ENTAILMENT,
    JudgeLabel.BROADER: _ENTAILMENT,
    JudgeLabel.NARROWER: _NEUTRAL,
    JudgeLabel.OPPOSITE: _CONTRADICTION,
    JudgeLabel.DIFFERENT: _CONTRADICTION,
    JudgeLabel.FORM: _ENTAILMENT,
}


class Layer(nn.Module):
    """One DeBERTa layer."""

    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Linear(WIDTH, 3 * WIDTH)
        self.merge, self.merged_norm = nn.Linear(WIDTH, WIDTH), nn.LayerNorm(WIDTH, 1e-7)
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.norm = nn.LayerNorm(WIDTH, 1e-7)
        # The query and the key of each distance, by head.
        self.distances = nn.Parameter(torch.zeros(2, HEADS, WIDTH // HEADS, 2 * REACH + 1))
        self.removed = nn.Parameter(torch.full((HEADS, 1, 1), -0.2))

    def forward(
        self, states: Tensor, offsets: Tensor, removed: Tensor, mask: Tensor, places: Tensor | None
    ) -> Tensor:
        """Gives the new states of the pieces at these places, or of all."""
        projected = self.project(states).chunk(3, dim=-1)
        queries, keys, values = (
            part.unflatten(-1, (HEADS, -1)).transpose(1, 2) for part in projected
        )
        scores = queries @ keys.mT
        scores = scores + (queries @ self.distances[1]).gather(-1, offsets)
        scores = scores + (keys @ self.distances[0]).gather(-1, offsets.mT).mT
        scores = scores / (3 * WIDTH / HEADS) ** 0.5 + (removed * self.removed + mask)
        if places is not None:
            scores, states = scores.index_select(2, places), states.index_select(1, places)
        mixed = scores.softmax(-1) @ values
        states = self.merged_norm(states + self.merge(mixed.transpose(1, 2).flatten(2)))
        return self.norm(states + self.narrow(functional.gelu(self.widen(states))))


class JudgeNetwork(nn.Module):
    """Gives logits for a pair's relations and people's rating of it, and for each edit's labels."""

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("embeddings", torch.zeros(PIECES, WIDTH, dtype=torch.int8))
        self.register_buffer("steps", torch.ones(PIECES, 1))
        self.norm = nn.LayerNorm(WIDTH, 1e-7)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.pool, self.head = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, len(JudgeLabel) + 1)
        self.roles = nn.Parameter(torch.zeros(len(Role), WIDTH))
        self.edit_head = nn.Sequential(
            nn.Linear(POOLS * WIDTH, WIDTH // 2), nn.GELU(), nn.Linear(WIDTH // 2, len(EditLabel))
        )

    def forward(
        self,
        pieces: Tensor,
        roles: Tensor,
        offsets: Tensor,
        sights: Tensor,
        pools: Tensor,
        places: Tensor,
    ) -> tuple[Tensor, Tensor]:
        states = self.norm(self.embeddings[pieces].float() * self.steps[pieces])
        offsets = offsets[:, None].expand(-1, HEADS, -1, -1)
        removed = (sights[:, None] == Sight.REMOVED.value) * _REMOVED_UNIT
        mask = (sights[:, None] == Sight.HIDDEN.value) * _UNSEEN
        for number, layer in enumerate(self.layers):
            if number == FROZEN_LAYERS:
                states = states + self.roles[roles]
            states = layer(states, offsets, removed, mask, places if number == LAYERS - 1 else None)
        relations = self.head(functional.gelu(self.pool(states[:, 0])))
        return relations, self.edit_head((pools @ states).reshape(-1, POOLS * WIDTH))


def pretrained_folder() -> Path:
    files = ["model.safetensors", "tokenizer.json"]
    return Path(snapshot_download(PRETRAINED, revision=REVISION, allow_patterns=files))


@torch.no_grad()
def pretrained() -> tuple[JudgeNetwork, Tokenizer]:
    folder = pretrained_folder()
    weights = {
        name.removeprefix("deberta."): each
        for name, each in load_file(folder / "model.safetensors").items()
    }

    def copy(module: nn.Module, *names: str) -> None:
        parts = ("weight", "bias")
        module.load_state_dict({p: torch.cat([weights[f"{n}.{p}"] for n in names]) for p in parts})

    network = JudgeNetwork()
    tokenizer, rows = _lower_case_tokenizer(json.loads((folder / "tokenizer.json").read_text()))
    table = weights["embeddings.word_embeddings.weight"][rows]
    network.steps = EMBEDDING_STEP * table.std(1, keepdim=True)
    network.embeddings = (table / network.steps).round().clamp(-127, 127).to(torch.int8)
    copy(network.norm, "embeddings.LayerNorm")
    copy(distance_norm := nn.LayerNorm(WIDTH, 1e-7), "encoder.LayerNorm")
    distances = distance_norm(weights["encoder.rel_embeddings.weight"][256 - REACH : 257 + REACH])
    for number, layer in enumerate(network.layers):
        at = f"encoder.layer.{number}"
        copy(layer.project, *(f"{at}.attention.self.{k}_proj" for k in ("query", "key", "value")))
        copy(layer.merge, f"{at}.attention.output.dense")
        copy(layer.merged_norm, f"{at}.attention.output.LayerNorm")
        copy(layer.widen, f"{at}.intermediate.dense")
        copy(layer.narrow, f"{at}.output.dense")
        copy(layer.norm, f"{at}.output.LayerNorm")
        projected = layer.project(distances).unflatten(-1, (3, HEADS, -1))
        layer.distances.copy_(projected.permute(1, 2, 3, 0)[:2])
    copy(network.pool, "pooler.dense")
    classes = [*(_STARTS_AS[each] for each in JudgeLabel), _ENTAILMENT]
    network.head.weight.copy_(weights["classifier.weight"][classes] / 2)
    network.head.bias.zero_()
    return network, tokenizer


def _lower_case_tokenizer(original: dict) -> tuple[Tokenizer, list[int]]:
    """The commonest pieces in lower case, and the row of each one's commonest spelling.

    The stream is lower-cased, so "monday" must get what the model knows of "Monday".
    """
    pieces = original["model"]["vocab"]
    rows = {piece: row for row, (piece, _) in enumerate(pieces[:4])}
    plain = [row for row, (piece, score) in enumerate(pieces) if score < 0]
    for row in sorted(plain, key=lambda row: -pieces[row][1]):
        if len(rows) < PIECES:
            rows.setdefault(pieces[row][0].lower(), row)
    tokenizer = Tokenizer(models.Unigram([(p, pieces[row][1]) for p, row in rows.items()], 3))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing(
        "[CLS] $A [SEP]", "[CLS] $A [SEP] $B [SEP]", [("[CLS]", 1), ("[SEP]", 2)]
    )
    return tokenizer, list(rows.values())
