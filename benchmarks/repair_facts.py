"""Plants a false fact in one translation, and counts how often it is in what `repair` writes.

Usage: python -m benchmarks.repair_facts FILE [DOCUMENTS] [TRANSLATIONS]

FILE holds documents with `systems`, the weakest first. The last few are kept, and the facts are
planted in the very best, which repair trusts most. Each replaces a word that all of them have.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from streamer.evaluation.repair_sets import read_articles
from streamer.models.toolkit import Toolkit
from streamer.repair.documents import read_documents
from streamer.repair.repairer import Repairer
from streamer.repair.request import Selector
from streamer.repair.translation import repair
from streamer.similarity.evidence import Evidence
from streamer.text.parsed import Sentence

NAMES = ["Miller", "Boston", "Sony", "Clark", "Geneva"]
NOUNS = ["doctor", "school", "bank", "river", "contract", "village", "engine"]
VERBS = ["rejected", "sold", "attacked", "lost", "hired", "closed"]


def falsehoods(sentence: Sentence, random: Random) -> Iterator[tuple[str, str, str]]:
    """Yields each kind of fact, with a word that holds one and the text that falsifies it."""
    for at, tag in enumerate(sentence.tags):
        word = sentence.text[sentence.starts[at] : sentence.ends[at]]
        if word.isdecimal():
            yield "number", word, str(int(word) + 7)
        elif word in ("is", "was", "are", "were", "will") and sentence.form(at + 1) != "not":
            yield "negation", word, f"{word} not"
        elif tag == "NNP" and word.istitle() and word.isalpha():
            yield "name", word, random.choice(NAMES)
        elif tag in ("NN", "VBD") and word.islower() and word.isalpha() and len(word) > 4:
            yield (
                ("noun", word, random.choice(NOUNS))
                if tag == "NN"
                else ("verb", word, random.choice(VERBS))
            )


def uses(words: str, text: str) -> int:
    return len(re.findall(rf"\b{words}\b", text))


def main(file: str, documents: str = "25", translations: str = "3") -> None:
    toolkit, random = Toolkit(), Random(0)
    repairer = Repairer(toolkit)
    planted: Counter[str] = Counter()
    found: dict[str, Counter[str]] = {}
    for article in read_articles(Path(file))[: int(documents)]:
        kept = dict(list(article.systems.items())[-int(translations) :])
        [clean] = read_documents([kept], toolkit.parser)
        (weakest, *_, best), texts, facts = kept, clean.texts, {}
        for index, row in enumerate(clean.rows):
            possible = [
                (kind, true, false)
                for kind, true, false in (falsehoods(row[best], random) if best in row else ())
                if all(
                    uses(true, t[index]) == 1 and not uses(false, t[index]) for t in texts.values()
                )
            ]
            if possible:
                kind, true, false = min(possible, key=lambda each: planted[each[0]])
                texts[best][index] = re.sub(rf"\b{true}\b", false, texts[best][index])
                facts[index] = kind, false
                planted[kind] += 1
        study = repairer.study(read_documents([texts], toolkit.parser), Evidence())
        for label, base in [("another base", weakest), ("no base", None), ("false base", best)]:
            output = repair(study, base, Selector.CONSENSUS).sentences
            false_ones = (kind for row, (kind, false) in facts.items() if uses(false, output[row]))
            found.setdefault(label, Counter()).update(false_ones)
    for label, counts in found.items():
        kinds = ", ".join(f"{kind} {counts[kind]}/{planted[kind]}" for kind in sorted(planted))
        print(f"{label}: {counts.total()} of {planted.total()} are in the output ({kinds})")


if __name__ == "__main__":
    main(*sys.argv[1:])
