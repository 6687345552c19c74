import pytest

from streamer.errors import InputError
from streamer.models.entailment import Stance, load_entailment

GUILTY, CLEARED = "The court found the minister guilty.", "The court cleared the minister."


@pytest.mark.parametrize(
    ("witness", "claim", "stance"),
    [
        (CLEARED, "The minister was not guilty.", Stance.SUPPORTS),
        (CLEARED, "The minister thanked his lawyers.", Stance.SILENT),
        (GUILTY, CLEARED, Stance.FACT),
        ("The trial lasted nine days.", "The trial went on for four days.", Stance.NUMBER),
        ("The trial was held in Leeds.", "The trial took place in Bristol.", Stance.NAME),
    ],
)
def test_each_stance_is_told(witness, claim, stance):
    assert load_entailment(None).stances(witness, claim)[stance] > 0.7


def test_a_pair_of_any_length_is_read():
    assert load_entailment(None).stances(f"{GUILTY} " * 200, CLEARED).argmax() == Stance.FACT


def test_a_folder_without_the_model_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"model\.safetensors is missing"):
        load_entailment(tmp_path)
