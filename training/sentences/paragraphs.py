"""Makes paragraphs with known boundaries, by joining sentences and writing them as the web does.

The corpora were split by programs, which erred at just the gaps that are hard. So sentences that
look wrongly split are dropped, and the others are joined at random, which makes each join certain.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from random import Random

from streamer.text.traits import UNKNOWN, Lexicon, split_marks
from streamer.text.word_classes import WordClass, classes_of, is_function_word
from training.sentences.lexicon import BEFORE_NUMBER, OPENINGS, WORD

Paragraph = list[str]
"""Each sentence but the last ends with the space that follows it, if there is one."""

_WHOLE = re.compile(r"[\"“(]?[A-Z\d$£].{8,300}[\w)%\"”][.!?][\"”)]?")
_HARD = re.compile(r"[.!?][\"”)]? |^[^A-Z]|[^.]$")
_FINAL_STOP = re.compile(r"\.$")
# Some wire services put a capital after every stop: "senior U.S. Officials said".
_AFTER_INITIALS = re.compile(r"(?<=[A-Z]\.[A-Z]\. )(?<! the .... )[a-z]")
_EMOJI = "😀🎉👍🔥🚨✅❤🙏"
_ADDRESSES = ["https://{0}.org/{0}.html", "www.{0}.com", "info@{0}.net", "{0}.pdf"]
_NOTES = ["[1]", "[23]", "[4][5]", "[a]", "²", " [7]", "[citation needed]", " [2, 3]"]


def sort_sentences(lines: Iterable[str], lexicon: Lexicon) -> dict[str, list[str]]:
    """Sorts the lines that look like whole sentences by what makes them hard, if anything."""
    kinds: dict[str, list[str]] = defaultdict(list)
    for line, after in pairwise(lines):
        if not _WHOLE.fullmatch(line) or not after[:1].isupper():
            continue
        last = split_marks(line.rpartition(" ")[2])[1].lower()
        shortening = lexicon.get(last, UNKNOWN * 2)[1]
        if shortening not in (WORD, UNKNOWN) and line.endswith("."):
            if _opens(after.partition(" ")[0], lexicon) and shortening != BEFORE_NUMBER:
                kinds["ends short"].append(line)
        elif not _HARD.search(line):
            first = line.partition(" ")[0]
            is_noun = classes_of(first.lower())[0] == WordClass.NOUN
            is_noun &= _opens(first, lexicon, OPENINGS[2:])
            kinds["noun first" if is_noun else "plain"].append(line)
        elif not _holds_a_break(line, lexicon):
            kinds["digit first" if line[0] in "0123456789$£" else "hard"].append(line)
    return kinds


def make_paragraphs(
    pools: Sequence[Sequence[str]], shares: Sequence[float], lexicon: Lexicon, count: int
) -> Iterator[Paragraph]:
    random = Random(0)
    for _ in range(count):
        chosen = random.choices(pools, shares, k=random.randint(2, 6))
        sentences = [_vary(random.choice(pool), lexicon, random) for pool in chosen]
        [style] = random.choices(list(_STYLES), list(_STYLES.values()))
        yield style([f"{each} " for each in sentences], random)


def _opens(chunk: str, lexicon: Lexicon, openings: str = OPENINGS[3:]) -> bool:
    word = split_marks(chunk)[1]
    return word.istitle() and lexicon.get(word.lower(), UNKNOWN)[0] in openings


def _holds_a_break(line: str, lexicon: Lexicon) -> bool:
    for left, right in pairwise(line.split()):
        if left.rstrip('"”)').endswith((".", "!", "?")):
            _, word, tail = split_marks(left)
            shortening = lexicon.get(word.lower(), UNKNOWN * 2)[1]
            is_short = shortening not in (WORD, UNKNOWN) or (word.isalpha() and len(word) == 1)
            is_stop = tail[:1] == "." and not is_short and "." not in word
            if _opens(right, lexicon) or (is_stop and not right[0].islower()):
                return True
    return False


def _vary(sentence: str, lexicon: Lexicon, random: Random) -> str:
    """Now and then gives a sentence an odd end, or something that only looks like its end."""
    if random.random() < 0.2:
        sentence = _AFTER_INITIALS.sub(lambda letter: letter[0].upper(), sentence)
    words = sentence.split()
    at = random.randrange(len(words))
    word, chance = words[at], random.random()
    if at >= len(words) - 1 or not word.isalpha():
        return sentence
    if chance < 0.14 or (word.istitle() and chance > 0.6):
        words[at] = _shortened(word, words[at + 1], lexicon, random)
    elif chance < 0.17:
        words[at] += random.choice(["...", " ...", " . . .", " …", f" {random.choice(_EMOJI)}"])
    elif chance < 0.19:
        words[at] += random.choice(_NOTES)
    elif chance < 0.225 and word.islower() and not is_function_word(word):
        words[at] = _name_in_code(word, words, random)
    elif chance < 0.3 and at < 8 and len(word) > 3 and word.islower():
        # The corpora have few sentences as short as those of the web.
        words[at:] = [f"{word}."]
    elif 0.3 < chance < 0.315:
        words[-1] = f"{random.choice(_ADDRESSES).format(word.lower())}."
    return " ".join(words)


def _name_in_code(word: str, others: list[str], random: Random) -> str:
    """Invents a name such as `user.Name`, whose stop only looks like a missing space."""
    owner = random.choice([word, word, word, word.title(), word[:2], word[:3]])
    members = [each for each in others if each.isalpha() and not is_function_word(each.lower())]
    return f"{owner}.{random.choice(members).title()}"


def _shortened(word: str, after: str, lexicon: Lexicon, random: Random) -> str:
    """Invents an abbreviation, unless a reader would take its stop for the sentence's end."""
    skeleton = word[0] + re.sub("[aeiou]", "", word[1:])
    cut = word[: random.randint(3, 4 if after.istitle() else 6)]
    short = random.choice([cut, cut, cut, skeleton[:3], skeleton[:3] + word[-1]]).rstrip("aeiouy")
    is_word = lexicon.get(short.lower(), UNKNOWN * 2)[1] == WORD
    is_clear = not is_word if word.istitle() == after.istitle() else word.istitle()
    return f"{short}." if 2 < len(short) < len(word) - 1 and is_clear else word


def _plain(sentences: Paragraph, random: Random) -> Paragraph:
    return sentences


def _lower_case(sentences: Paragraph, random: Random) -> Paragraph:
    return [each.lower() for each in sentences]


def _careless(sentences: Paragraph, random: Random) -> Paragraph:
    return [random.choice([each[0], each[0].lower()]) + each[1:] for each in sentences]


def _upper_case(sentences: Paragraph, random: Random) -> Paragraph:
    return [each.upper() for each in sentences]


def _title_case(sentences: Paragraph, random: Random) -> Paragraph:
    return [re.sub(r"(?<= )[a-z](?=\w{3})", lambda each: each[0].upper(), s) for s in sentences]


def _tokenised(sentences: Paragraph, random: Random) -> Paragraph:
    spaced = [re.sub(r'(,|[.!?](?="? $)|"(?= $))', r" \1", each) for each in sentences]
    return random.choice([_plain, _lower_case])(spaced, random)


def _with_footnotes(sentences: Paragraph, random: Random) -> Paragraph:
    return [f"{each[:-1]}{random.choice(_NOTES)} " for each in sentences]


def _numbered(sentences: Paragraph, random: Random) -> Paragraph:
    pattern = random.choice(["{n}.", "{n}.", "{n}.", "{n})", "({a})", "{a}.", "3.{n}.", "•", "-"])
    first = random.choice([0, 0, 0, 3, 9])
    items = [
        f"{pattern.format(n=at + 1, a=chr(ord('a') + at))} {each}"
        for at, each in enumerate(sentences, first)
    ]
    lead = sentences[-1]
    if random.random() < 0.3:
        return [random.choice([f"{lead[:-2]}: ", "## ", "> "]) + items[0], *items[1:-1]]
    return [lead, *items[:-1]] if random.random() < 0.4 else items


def _with_emoji(sentences: Paragraph, random: Random) -> Paragraph:
    def after(sentence: str, space: str) -> str:
        return f"{_FINAL_STOP.sub('', sentence[:-1])}{space}{random.choice(_EMOJI)} "

    space = random.choice([" ", " ", ""])
    if random.random() < 0.6:
        opened = [random.choice(["", random.choice(_EMOJI) + space]) + each for each in sentences]
        return [*opened[:-1], opened[-1] + random.choice(["", *_EMOJI])]
    return [after(each, space) if each.endswith(". ") else each for each in sentences]


def _with_other_stops(sentences: Paragraph, random: Random) -> Paragraph:
    stops = ["...", "....", "…", ". . . .", "!", "?", "!!", "?!", "!!!", ".)", '."', '?"', '!"']
    return [_FINAL_STOP.sub(random.choice(stops), each[:-1]) + " " for each in sentences]


def _without_spaces(sentences: Paragraph, random: Random) -> Paragraph:
    return [each[:-1] for each in sentences]


_STYLES: dict[Callable[[Paragraph, Random], Paragraph], float] = {
    _plain: 62,
    _lower_case: 6,
    _careless: 2,
    _upper_case: 6,
    _title_case: 1,
    _tokenised: 3,
    _with_footnotes: 4,
    _numbered: 6,
    _with_emoji: 4,
    _with_other_stops: 4,
    _without_spaces: 10,
}
