"""Undoes what translation pipelines do to text: HTML escapes, tokenisation and lower-casing."""

import html
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

# This matches only complete escapes: `html.unescape` would also read "&not" in "R&notes".
_ESCAPE = re.compile(r"&(?:amp;)*(#\d{1,7}|#x[0-9a-f]{1,6}|[a-z]{2,8});", re.IGNORECASE)
_SPACED_ESCAPE = re.compile(r"& (amp|apos|quot|lt|gt|# ?\d{1,7}) ;")
_LOOSE_MARK = re.compile(r" [,.?!](?: |$)")
_TIGHT_MARK = re.compile(r"\w[,?!](?: |$)|\w\.$")
_DETOKENIZE = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in [
        (r" @([-,.])@ ", r"\1"),
        # After a year, the mark ends a clause. "5 , 300" may be two numbers, but "5 , 000" is one.
        (r"(?<=\d)(?<!\d{4}) ([.:]) (?=\d)", r"\1"),
        (r"(?<=\d) , (?=0\d\d\b|\d{3} , 0\d\d\b)", ","),
        (r"(?-i:\b([A-Z]{1,2}) & ([A-Z])\b)", r"\1&\2"),
        (r"-lrb-", "("),
        (r"-rrb-", ")"),
        (r"``|''", '"'),
        (r'" ?([^"]*?) ?"', r'"\1"'),
        (r" ([,.;:?!%]+)(?=[ \")\]”]|$)", r"\1"),
        (r" ([)\]”])", r"\1"),
        (r"([(\[“]) ", r"\1"),
        (r"([$£]) (?=\d)", r"\1"),
        (r" (n['’]t)\b", r"\1"),
        (r" (['’]) ?(s|t|re|ve|ll|d|m)\b", r"\1\2"),
    ]
]
_LETTERS = re.compile(r"[^\W\d_]+")
_INNER_LETTERS = re.compile(r"(?<=[\w,][ -])[^\W\d_]+")
_OPENING = re.compile(r"^\W*\w")


def clean_translations(translations: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """Cleans each translation, and gives one in a single case the capitals that the others use."""
    cleaned = {name: clean(sentences) for name, sentences in translations.items()}
    uncased = [name for name, sentences in cleaned.items() if _is_uncased(" ".join(sentences))]
    if 0 < len(uncased) < len(cleaned):
        cases = usual_cases(
            text for name in cleaned if name not in uncased for text in cleaned[name]
        )
        for name in uncased:
            cleaned[name] = [_recase(sentence.lower(), cases) for sentence in cleaned[name]]
    return cleaned


def clean(sentences: Sequence[str]) -> list[str]:
    """Undoes HTML escapes and tokenisation in the sentences of one text."""
    plain = [_unescape(" ".join(sentence.split())) for sentence in sentences]
    loose = sum(len(_LOOSE_MARK.findall(sentence)) for sentence in plain)
    tight = sum(len(_TIGHT_MARK.findall(sentence)) for sentence in plain)
    return [_detokenize(sentence) for sentence in plain] if loose > tight else plain


def usual_cases(sentences: Iterable[str]) -> dict[str, str]:
    """Maps each word in lower case to the way it is most often written inside a sentence."""
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for word in _INNER_LETTERS.findall(sentence):
            seen[word.lower()][word] += 1
    return {word: max(sorted(cases), key=cases.__getitem__) for word, cases in seen.items()}


def capitalize(text: str) -> str:
    return _OPENING.sub(lambda opening: opening[0].upper(), text)


def _is_uncased(text: str) -> bool:
    return text.islower() or text.isupper()


def _unescape(sentence: str) -> str:
    sentence = _SPACED_ESCAPE.sub(lambda escape: escape[0].replace(" ", ""), sentence)
    sentence = _ESCAPE.sub(lambda escape: html.unescape(f"&{escape[1]};"), sentence)
    return " ".join(unicodedata.normalize("NFC", sentence).replace("\ufeff", "").split())


def _detokenize(sentence: str) -> str:
    for pattern, replacement in _DETOKENIZE:
        sentence = pattern.sub(replacement, sentence)
    return sentence


def _recase(sentence: str, cases: Mapping[str, str]) -> str:
    return capitalize(_LETTERS.sub(lambda word: cases.get(word[0], word[0]), sentence))
