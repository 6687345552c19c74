"""The pretrained entailment network, with a small low-rank change to learn for its upper layers."""

import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification

from streamer.models.entailment import DEBERTA, LINEAR_PARTS, Stance

_RANK, _GAIN = 8, 2
_FROZEN_LAYERS = 4
# The pretrained classes are entailment, neutral and contradiction.
_STARTS_AS = {Stance.SUPPORTS: 0, Stance.SILENT: 1}
_CONTRADICTION = 2
_CALM = 0.6  # The pretrained network is too sure of itself on this task.


class Adapted(nn.Module):
    """Adds the product of two thin matrices to a frozen layer (Hu et al. 2022)."""

    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(_RANK, frozen.in_features) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, _RANK))

    def forward(self, states: Tensor) -> Tensor:
        return self.frozen(states) + states @ self.down.T @ (_GAIN * self.up.T)


def adapted_network() -> nn.Module:
    network = AutoModelForSequenceClassification.from_pretrained(
        DEBERTA.name, revision=DEBERTA.revision, dtype=torch.bfloat16
    ).requires_grad_(False)
    for layer in network.deberta.encoder.layer[_FROZEN_LAYERS:]:
        for name in LINEAR_PARTS.values():
            layer.set_submodule(name, Adapted(layer.get_submodule(name)))
    for layer in network.deberta.encoder.layer:
        _skip_far_distances(layer.attention.self)
    rows = [_STARTS_AS.get(each, _CONTRADICTION) for each in Stance]
    old, new = network.classifier, nn.Linear(network.classifier.in_features, len(Stance))
    new.load_state_dict({name: _CALM * each[rows] for name, each in old.state_dict().items()})
    network.classifier = new
    return network.eval()  # Dropout is slow, and one pass over the labels does not need it.


def _skip_far_distances(attention: nn.Module) -> None:
    """Transformers scores all 512 distances, which is half the work on texts this short."""
    score, middle = attention.disentangled_attention_bias, attention.pos_ebd_size

    def score_near(queries: Tensor, keys: Tensor, offsets: Tensor, table: Tensor, scale: int):
        attention.pos_ebd_size = reach = int(offsets.max()) + 1
        return score(queries, keys, offsets, table[middle - reach : middle + reach], scale)

    attention.disentangled_attention_bias = score_near


def learned_parts(network: nn.Module) -> dict[str, Tensor]:
    return {name: each for name, each in network.named_parameters() if each.requires_grad}


def shipped_form(network: nn.Module) -> dict[str, Tensor]:
    return {
        name: (each.detach() * (_GAIN if name.endswith(".up") else 1)).half()
        for name, each in learned_parts(network).items()
    }
