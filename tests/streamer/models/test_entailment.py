import pytest

from streamer.errors import InputError
from streamer.models.entailment import load_entailment

GUILTY, CLEARED = "The court found the minister guilty.", "The court cleared the minister."


@pytest.mark.parametrize(
    ("premise", "hypothesis", "in_transformers"),
    [
        (GUILTY, CLEARED, (-6.67, 5.82)),
        (CLEARED, "The minister was not guilty.", (2.37, -7.27)),
        (
            "The minister was not guilty, the court ruled.",
            "A judge cleared the minister of all fraud charges.",
            (-6.92, -6.88),
        ),
    ],
)
def test_the_graph_gives_the_original_networks_log_odds(premise, hypothesis, in_transformers):
    assert load_entailment().infer(premise, hypothesis) == pytest.approx(in_transformers, abs=1)


def test_a_pair_of_any_length_is_read():
    assert load_entailment().infer(f"{GUILTY} " * 200, CLEARED).contradicts > 0


def test_a_folder_without_the_model_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"model\.safetensors is missing"):
        load_entailment(tmp_path)
