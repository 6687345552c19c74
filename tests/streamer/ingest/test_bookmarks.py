import gzip
import json
import random
from collections import Counter
from hashlib import sha256

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamer import IngestSettings, Store
from streamer.errors import InputError
from streamer.ingest.bookmarks.fingerprints import among
from streamer.ingest.files import ingest_files
from streamer.ingest.learner import Learner
from streamer.settings import Overlap, ReadingSettings
from tests.corpus import assert_holds, sentences
from tests.reading import Collector, piped


def text_of(lines):
    return "".join(f"{line}\n" for line in lines)


def log_lines(seed, count=1_000, kinds=5):
    chance = random.Random(seed)
    return [f"Event {chance.randrange(kinds)} happened." for _ in range(count)]


@pytest.fixture
def collector():
    return Collector()


@pytest.fixture
def ingest(tmp_path, collector):
    """Writes a file, ingests it, and gives the texts that this added."""

    def ingest(name, content=None, *, again=False, overlap=Overlap.ASK, **settings):
        content = text_of(content) if isinstance(content, list) else content
        before, options = len(collector.texts), {"again": again, "overlap": overlap}
        if name == "-":
            with piped(content) as path:
                ingest_files(collector, [path], ReadingSettings(**settings), **options)
        else:
            if content is not None:
                (tmp_path / name).write_bytes(
                    content if isinstance(content, bytes) else content.encode()
                )
            ingest_files(collector, [tmp_path / name], ReadingSettings(**settings), **options)
        return collector.texts[before:]

    return ingest


@given(st.lists(st.integers(0, 5)), st.lists(st.integers(0, 5)))
def test_each_old_line_accounts_for_the_first_new_one_like_it(old, new):
    left, expected = Counter(old), []
    for line in new:
        expected.append(left[line] > 0)
        left[line] -= 1
    assert among(np.array(new, np.uint64), np.array(old, np.uint64)).tolist() == expected


def test_a_repeated_file_is_skipped_under_any_name_unless_asked_for(ingest):
    texts = sentences(60)
    assert ingest("a.txt", "\n".join(texts)) == texts
    assert ingest("b.txt", "\r\n".join(texts) + "\r\n") == []
    assert ingest("c.gz", gzip.compress(text_of(texts).encode())) == []
    assert ingest("-", texts) == []
    assert ingest("start.txt", texts[:30]) == []
    assert ingest("a.txt", again=True) == texts


@pytest.mark.parametrize("name", ["a.txt", "-"])
def test_a_grown_file_continues_and_counts_its_repeated_lines(ingest, name):
    texts = sentences(300)
    ingest(name, texts[:2])
    assert ingest(name, texts) == texts[2:]
    assert ingest(name, texts + texts[:5]) == texts[:5]


@pytest.mark.parametrize("at", [0, 0.5, 1])
@pytest.mark.parametrize(
    "lines",
    [sentences(3), sentences(500), log_lines(0), ["The same."] * 50, ["Tick.", "Tock."] * 50],
    ids=["short", "prose", "log", "constant", "periodic"],
)
def test_of_an_edited_file_only_the_new_lines_count(ingest, lines, at):
    at = int(at * (len(lines) - 1))
    assert ingest("a.txt", lines) == lines
    assert ingest("a.txt", [*lines[:at], "Edited.", *lines[at + 1 :]]) == ["Edited."]
    assert ingest("a.txt", [*lines[:at], "Added.", *lines[at:]]) == ["Added."]
    assert ingest("a.txt", [*lines[:at], *lines[at + 1 :]]) == []
    assert ingest("a.txt", lines) == []


def test_a_file_that_is_sorted_or_that_slides_over_a_stream_adds_only_new_lines(ingest):
    texts = list(dict.fromkeys(sentences(400)))
    ingest("a.txt", texts[:100])
    assert ingest("a.txt", sorted(texts[:100])) == []
    assert ingest("a.txt", texts[90:200]) == texts[100:200]


@pytest.mark.parametrize("kinds", [2, 20, 300, 1_000])
def test_a_new_log_at_the_old_path_counts_whole_though_its_lines_were_seen(ingest, kinds):
    for day in range(3):
        lines = ["Started.", *log_lines(day, kinds=kinds)]
        assert ingest("app.log", lines) == lines


@pytest.mark.parametrize("rotated", ["app.log.1", "app.log-20240131.gz", "app-2024-01-31.log"])
@pytest.mark.parametrize("is_new_first", [False, True])
def test_a_rotated_log_goes_on_where_it_was(ingest, tmp_path, rotated, is_new_first):
    old, new = log_lines(0), log_lines(1)
    ingest("app.log", old[:900])
    (tmp_path / "app.log").write_text(text_of(new))
    content = text_of(old).encode()
    content = gzip.compress(content) if rotated.endswith("gz") else content
    early = ingest("app.log") if is_new_first else []
    assert ingest(rotated, content) == old[900:]
    assert early + ingest("app.log") == new


@pytest.mark.parametrize("size", [1, 100])
@pytest.mark.parametrize(("choice", "counted"), [(Overlap.SKIP, 0), (Overlap.COUNT, 1)])
def test_the_user_says_whether_a_file_that_begins_with_another_is_that_file(
    ingest, size, choice, counted
):
    texts = sentences(size + 5)
    ingest("a.txt", texts[:size])
    with pytest.raises(InputError, match=r"a-2\.txt begins with the whole text.*--overlap"):
        ingest("a-2.txt", texts)
    assert ingest("a-2.txt", overlap=choice) == texts[:size] * counted + texts[size:]
    assert ingest("a-2.txt") == []


def test_an_edited_copy_is_asked_about(ingest):
    ingest("a.txt", sentences(100))
    with pytest.raises(InputError, match="nearly the same"):
        ingest("b.txt", ["A new title.", *sentences(100)[1:]])
    assert ingest("b.txt", overlap=Overlap.SKIP) == ["A new title."]


def test_files_that_only_start_alike_are_both_counted(ingest):
    for name, lines in enumerate([["Hi.", "One.", "Bye."], ["Hi.", "Two.", "Bye."], ["Hi."]]):
        assert ingest(str(name), lines) == lines


def test_a_copy_with_a_source_of_its_own_is_another_file(ingest):
    assert ingest("a.txt", ["Hi."], source="a") == ingest("b.txt", ["Hi."], source="b") == ["Hi."]
    assert ingest("a.txt", source="c") == []


def test_a_record_with_another_time_is_another_text(ingest):
    def records(days):
        return [json.dumps({"text": "All well.", "time": f"2024-01-{day}"}) for day in days]

    assert len(ingest("a.jsonl", records(range(10, 20)))) == 10
    assert len(ingest("a.jsonl", records(range(15, 30)))) == 10
    with pytest.raises(InputError, match="times or sources read otherwise"):
        ingest("a.jsonl", time_field="")


def test_a_second_field_adds_only_its_own_texts(ingest):
    records = [json.dumps({"a": f"Title {n}.", "b": f"Body {n}."}) for n in range(5)]
    ingest("a.jsonl", records, field="a")
    assert ingest("a.jsonl", field=["a", "b"]) == [f"Body {n}." for n in range(5)]


def test_a_half_written_record_waits_until_it_is_whole(ingest):
    whole = '{"text": "First."}\n{"text": "The cats sleep."}\n'
    assert ingest("a.jsonl", whole[:-10]) == ["First."]
    assert ingest("a.jsonl", whole) == ["The cats sleep."]


@pytest.mark.parametrize("start", ["", "First.\n"])
def test_of_a_line_that_cannot_be_taken_back_only_the_rest_counts(ingest, start):
    ingest("a.txt", f"{start}The cats")
    assert ingest("a.txt", f"{start}The cats sleep all") == ["sleep all"]
    assert ingest("a.txt", f"{start}The cats sleep all day.\nLast.") == ["day.", "Last."]


def test_notes_hold_no_text_and_no_name(ingest, collector):
    ingest("secret.txt", "A secret line.\nA secret cut sh", source="secret")
    assert collector.notes
    assert "secret" not in str(collector.notes)


def leave_old_mark(collector, lines):
    """Writes the notes that the first release left after a commit at the end of these lines."""

    def key(kind, data):
        return f"file-{kind}:{sha256(data.encode()).hexdigest()[:32]}"

    collector.remember(key("mark", "".join(f"\n{line}" for line in lines)), "1")
    collector.remember(key("reach", lines[0]), str(len(lines)))
    last = str(1 + len(lines[-1].encode()))
    collector.remember(key("endings", "".join(f"\n{line}" for line in lines[:-1])), last)


@pytest.mark.parametrize("name", ["a.txt", "-"])
def test_marks_of_format_1_are_followed_and_replaced(ingest, collector, name):
    texts = sentences(300)
    leave_old_mark(collector, [*texts[:200], "The cats"])
    lines = [*texts[:200], "The cats sleep.", *texts[200:]]
    assert ingest(name, lines) == ["sleep.", *texts[200:]]
    assert ingest(name, ["Edited.", *lines[1:]]) == ["Edited."]


def test_a_page_that_format_1_counted_line_by_line_is_not_counted_again(ingest, collector):
    page = ["<html>", *(f"<p>Block {n}.</p>" for n in range(100))]
    leave_old_mark(collector, page)
    assert ingest("a.html", page) == []
    assert ingest("a.html", [*page, "<p>More.</p>"]) == ["More."]
    assert ingest("b.html", ["<html>", "<p>Other.</p>"]) == ["Other."]


def test_an_edit_that_marks_of_format_1_cannot_follow_is_asked_about(ingest, collector):
    texts = sentences(100)
    leave_old_mark(collector, texts)
    with pytest.raises(InputError, match="earlier version"):
        ingest("a.txt", [*texts[:50], "Edited.", *texts[51:]])
    assert ingest("b.txt", [texts[0], "Another file."]) == [texts[0], "Another file."]


@pytest.fixture
def ingest_to_store(tmp_path):
    def ingest(files, *, replace=False, **settings):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content.encode(errors="surrogateescape"))
        with Learner(tmp_path / "store", IngestSettings(batch_tokens=200)) as learner:
            paths = [tmp_path / name for name in files]
            return ingest_files(learner, paths, ReadingSettings(**settings), replace=replace)

    return ingest


@pytest.fixture
def holds(tmp_path):
    def holds(texts):
        with Store(tmp_path / "store") as store:
            assert_holds(store, texts, probes=10)

    return holds


def test_an_interrupted_run_resumes(ingest_to_store, holds):
    texts = sentences(900)
    with pytest.raises(InputError, match="line 701"):
        ingest_to_store({"a": text_of(texts[:700]) + "\udcff"})
    assert 0 < ingest_to_store({"a": text_of(texts)}).skipped <= 700
    holds(texts)


@pytest.mark.parametrize("header", ["", "text\n"])
def test_a_line_that_was_half_written_counts_once_and_whole(ingest_to_store, holds, header):
    name, lines = "a.csv" if header else "a.log", ["The ca", "The cats sleep all day.", "Last."]
    content = header + text_of(lines)
    for end in ("\nThe ca", "The cats sl", "all day."):
        ingest_to_store({name: content[: content.rindex(end) + len(end)]})
    ingest_to_store(
        {f"{name}.1": content, name: f"{header}New.\n"}, format="csv" if header else None
    )
    holds([*lines, "New."])


def test_replacing_a_file_leaves_the_store_as_if_it_had_only_the_new_version(
    ingest_to_store, holds
):
    old, other, new = sentences(90)[:30], sentences(90)[20:60], sentences(90)[25:]
    ingest_to_store({"a": text_of(old), "b": text_of(other)}, source="news")
    assert ingest_to_store({"a": text_of(new)}, replace=True).replaced == 30
    holds(other + new)
    assert ingest_to_store({"a": text_of(new), "b": text_of(other)}).skipped == len(other + new)
    assert ingest_to_store({"a": text_of(old), "c": "New."}, replace=True).replaced == len(new)
    holds([*other, *old, "New."])


def test_replacing_a_file_that_was_emptied_forgets_its_text(ingest_to_store, holds):
    ingest_to_store({"a": "One.\n", "b": "Two.\n"})
    assert ingest_to_store({"a": "\n", "c": ""}, replace=True).replaced == 1
    holds(["Two."])
    ingest_to_store({"a": "One.\n"})
    holds(["One.", "Two."])


def test_replacing_refuses_to_take_another_files_text_along(ingest_to_store, holds):
    ingest_to_store({"a": "One.", "b": "Two."}, source="news", time="2024-01-31")
    with pytest.raises(InputError, match="same source and times"):
        ingest_to_store({"a": "Three."}, replace=True)
    ingest_to_store({"copy": "One."})
    with pytest.raises(InputError, match="under another name"):
        ingest_to_store({"copy": "Four."}, replace=True)
    holds(["One.", "Two."])


def test_replacing_a_forgotten_file_spares_the_file_that_took_its_place(tmp_path):
    def ingest(name, text, *, replace=False):
        (tmp_path / name).write_text(text)
        with Learner(tmp_path / "store", IngestSettings()) as learner:
            settings = ReadingSettings(source="news", time="2024-01-31")
            ingest_files(learner, [tmp_path / name], settings, replace=replace)

    ingest("draft", "One.\n")
    with Store(tmp_path / "store") as store:
        store.forget(view={"source": "news"})
    ingest("final", "Two.\n")
    with pytest.raises(InputError, match="same source and times"):
        ingest("draft", "Three.\n", replace=True)
    with Store(tmp_path / "store") as store:
        assert_holds(store, ["Two."])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (["Good.", "Fine.", "Slow.", "Bad."], ["Fine.", "Nice.", "Good.", "Loud."]),
        (["Start.", "Ready.", "A failed.", "Stop."], ["Start.", "Ready.", "B.", "C.", "Stop."]),
        ([f"Line {n}." for n in range(60)], [f"Line {n + (n % 3 > 0) * 100}." for n in range(60)]),
    ],
)
@pytest.mark.parametrize("choice", [Overlap.SKIP, Overlap.COUNT])
def test_the_user_says_whether_a_much_changed_file_is_an_edit(ingest, old, new, choice):
    ingest("a.txt", old)
    with pytest.raises(InputError, match=r"shares some lines.*--overlap"):
        ingest("a.txt", new)
    expected = [line for line in new if choice is Overlap.COUNT or line not in old]
    assert ingest("a.txt", overlap=choice) == expected
    assert ingest("a.txt") == []


def test_a_young_log_that_shares_only_its_banner_counts_whole(ingest):
    banner = ["Starting.", "Listening."]
    ingest("app.log", [*banner, *sentences(100)])
    assert ingest("app.log", [*banner, "New."]) == [*banner, "New."]


def test_records_with_exact_times_count_once_however_little_two_exports_share(ingest):
    def newest_first(minutes):
        return [json.dumps({"text": "OK.", "time": 1706693401 + 60 * n}) for n in minutes[::-1]]

    ingest("a.jsonl", newest_first(range(20)))
    assert len(ingest("a.jsonl", newest_first(range(15, 35)))) == 15


def test_edited_lines_of_a_wrapped_paragraph_do_not_run_into_each_other(ingest):
    lines = [f"Sentence {n} ends. The next one goes on over the end of its" for n in range(20)]
    lines = [lines[0], *(f"line. {line}" for line in lines[1:]), "line."]
    assert len(ingest("a.txt", lines)) == 1
    lines[3], lines[9] = (lines[at].replace("next", "last") for at in (3, 9))
    assert ingest("a.txt", lines) == [lines[3], lines[9]]


def test_a_half_written_record_among_plain_lines_waits_until_it_is_whole(ingest):
    whole = 'First.\n{"text": "The cats sleep."}\n'
    assert ingest("a.log", whole[:-10]) == ["First."]
    assert ingest("a.log", whole) == ["The cats sleep."]


@pytest.mark.parametrize("end", ["The ca", "sleep.,", "2024-01-31T09", ",bb"])
def test_a_row_that_was_cut_before_its_time_or_source_counts_once(ingest_to_store, tmp_path, end):
    table = "text,time,source\nOne.,2020-01-01,cnn\nThe cats sleep.,2024-01-31T09:30,bbc\n"
    ingest_to_store({"a.csv": table[: table.index(end) + len(end)]})
    ingest_to_store({"a.csv": table})
    with Store(tmp_path / "store") as store:
        view = {"source": "bbc", "since": "2024-01-31T09:30", "until": "2024-02-01"}
        assert store.phrase("the").count == store.phrase("cats sleep", view=view).count == 1


def test_a_whole_record_is_not_taken_for_the_start_of_the_next_files(ingest_to_store, holds):
    for text in ("Good", "Good food"):
        ingest_to_store({"latest.json": json.dumps({"text": text})})
    holds(["Good", "Good food"])
