import pytest

from streamer import Store
from streamer.compression.compressor import Compressor
from streamer.compression.request import CompressRequest
from streamer.models.toolkit import Toolkit
from streamer.rules.discovery.search import update_table
from streamer.rules.discovery.table import Table
from streamer.settings import EngineSettings
from tests.corpus import sentences
from tests.streamer.rules.discovery.planted import records

MORE = [
    "We joined the Northern Arctic Treaty League (NATL).",
    "They want a very large area network (VLAN) here.",
    *(f"{day}, NATL sent ships." for day in ("Today", "Later", "Then", "Soon", "Again")),
    *(f"Crew {n} walked along the outer sea wall at dusk." for n in range(12)),
    *(f"Ship {n} will sail in the near future." for n in range(12)),
    *(f"Team {n} met to plan repairs." for n in range(4)),
    "Several physicians attended the king.",
    "They named the Inland Water Survey (IWS).",
]


@pytest.fixture(scope="module")
def evidence(tmp_path_factory):
    with Store(tmp_path_factory.mktemp("terms")) as store:
        store.add([*records(), *({"text": text} for text in MORE)])
        update_table(found := store.evidence(), Table(), float("inf"))
        yield found


@pytest.fixture(scope="module")
def shorten(compressor, evidence):
    return lambda text, **fields: compressor.compress(
        CompressRequest(text=text, **fields), evidence
    )


def test_an_abbreviation_in_use_is_written_with_its_evidence(shorten, compress):
    result = shorten(text := "The Harbour Dredging Authority sold two boats.")
    assert (result.text, result.lossless) == ("The HDA sold two boats.", True)
    [edit] = result.edits
    assert edit.evidence == 'The stream has "HDA" 19 times, and defines it as this in 1.'
    assert 0 < edit.risk < 0.1
    assert compress(text).text == text
    assert shorten(text, keep=["Dredging"]).text == text


def test_the_article_goes_if_the_stream_leaves_it_out(shorten):
    assert shorten("Peru left the Northern Arctic Treaty League.").text == "Peru left NATL."
    staff = "Peru paid the Northern Arctic Treaty League staff."
    assert shorten(staff).text == "Peru paid the NATL staff."


@pytest.mark.parametrize(
    "text",
    [
        "The Harbour Dredging Authority (HDA) sold two boats.",
        "HDA stands for Harbour Dredging Authority.",
        "The Asian Development Bank sold two boats.",
        "The Scottish Harbour Dredging Authority sold two boats.",
        "The Harbour Dredging Authority of Peru sold two boats.",
        "We met the Hill Drovers Association (HDA). The Harbour Dredging Authority came too.",
        "We bought a very large area network.",
        "The Inland Water Survey sold two boats.",
        "The Harbour Dredging Authority Choir sang.",
    ],
)
def test_no_abbreviation_defines_itself_or_leaves_the_reader_guessing(shorten, text):
    assert shorten(text).text == text


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("They finally built a very large area network for the new school.", "large area network"),
        ("Workers finally repaired the outer sea wall after the big storm.", "outer sea wall"),
    ],
)
def test_a_term_of_the_stream_is_never_split(shorten, compress, text, term):
    def splits_it(shorten):
        result = shorten(text, ratio=0.92, nbest=30)
        outputs = [each.text for each in (result, *result.alternatives)]
        return any(term.split()[-1] in each and term not in each for each in outputs)

    assert splits_it(compress)
    assert not splits_it(shorten)


def test_an_idiom_that_the_stream_repeats_is_still_shortened(shorten):
    assert shorten("The shop will open in the near future.").text == "The shop will open soon."


def test_a_shorter_synonym_is_written_with_its_evidence(shorten, compress):
    result = shorten(text := "Many physicians at the clinic prescribed the drug.")
    assert (result.text, result.lossless) == (text.replace("physicians", "doctors"), True)
    assert '"doctors"' in result.edits[0].evidence
    assert compress(text).text == text
    assert shorten(result.text).text == result.text


@pytest.mark.parametrize(
    "limit", ["stream.wording._LEAST_SCORE", "review._LEAST_BLEND_OF_A_SYNONYM"]
)
def test_a_synonym_that_is_in_any_doubt_stays_out(shorten, monkeypatch, limit):
    monkeypatch.setattr(f"streamer.compression.{limit}", 0.9999)
    assert shorten(text := "Many physicians at the clinic prescribed the drug.").text == text


def test_two_letters_that_one_writer_gave_to_a_rare_noun_stay_out(compressor, tmp_path):
    request = CompressRequest(text="The seeds are rich in linoleic acid.")
    with Store(tmp_path) as store:
        store.add(["We measured linoleic acid (LA).", *(f"Crew {n} flew to LA." for n in range(5))])
        assert compressor.compress(request, store.evidence()).text == "The seeds are rich in LA."
        store.add(sentences(6_000))
        assert compressor.compress(request, store.evidence()).text == request.text


def test_a_synonym_stays_out_where_writers_use_only_the_longer_word(shorten):
    assert "doctors" in shorten("Some physicians at the clinic prescribed the drug.").text
    assert "physicians" in shorten("Several physicians at the clinic prescribed the drug.").text


def test_a_rewrite_that_the_stream_uses_names_its_evidence(shorten, compress):
    text = "The board met in order to plan the new budget."
    [used], [plain] = (each(text).edits for each in (shorten, compress))
    assert (used.target, used.evidence) == ("to", 'The stream has "met to plan" 4 times.')
    assert (plain.target, plain.evidence) == ("to", None)


def test_a_rejected_pair_is_not_used(evidence, tmp_path):
    (path := tmp_path / "rejected.txt").write_text("HDA, Harbour Dredging Authority\n")
    request = CompressRequest(text="The Harbour Dredging Authority sold two boats.")
    compressor = Compressor(Toolkit(EngineSettings(reject=path)))
    assert compressor.compress(request, evidence).text == request.text
