import pytest

from streamer.errors import InputError
from streamer.rules.files import read_rules
from streamer.rules.rule import side_text


def replacements(folder, text):
    path = folder / "list.csv"
    path.write_bytes(text.encode())
    return [(side_text(rule.source), side_text(rule.target)) for rule in read_rules(path)]


@pytest.mark.parametrize(
    "text",
    [
        "in order to\tto\nwell, now\tnow\n",
        "\ufeffIn Order To\tto\r\n\r\n\t\r\nwell, now \t now",
        'in order to,to\n,\n"well, now",now\n',
        "sep=;\nin order to;to;;\nwell, now;now;;\n",
        "in order to -> to\n# a note\nwell, now → now\n",
        "in order to = to\nwell, now = now\n",
        "in order to    to\nwell, now      now\n",
        "in order to ||| to\nwell, now ||| now\n",
        "\tin order to\tto\n\twell, now\tnow\n",
        "House style\n\nSOURCE\tTarget\nin order to\tto\nwell, now\tnow\n",
        'House style,,\nnote,Replace with,Find\nx,to,in order to\ny,now,"well, now"\n',
    ],
)
def test_a_list_as_people_save_it(tmp_path, text):
    assert replacements(tmp_path, text) == [("in order to", "to"), ("well , now", "now")]


def test_an_empty_replacement_deletes(tmp_path):
    assert replacements(tmp_path, "utilise,use\nbasically,\n")[1] == ("basically", "")


def test_an_empty_file_has_no_rules(tmp_path):
    assert replacements(tmp_path, "\n") == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\nwell, now,now\n", "line 2: More columns"),
        ("House style,\na,b\n", "line 1: This may be a title"),
        ('a,b\n"well,\nnow",now\n', "line 2: A quotation mark is left open"),
        ("a\tb\n\nlonely\n", "line 3: Expected a phrase and its replacement"),
        ("a ||| b\n[NP] ||| [NN,1] ||| b\n", "line 2: The gap"),
    ],
)
def test_an_unclear_line_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        replacements(tmp_path, text)
