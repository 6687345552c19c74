"""Makes repair's word lists, the antonyms and the irregular forms, from WordNet and countryinfo."""

import re
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import countryinfo

from streamer.text.word_lists import word_list
from training.command import read_command
from training.wordnet import ANTONYM, HYPONYM, PERTAINYM, Synset, entries, read_senses, read_synsets

# Relations and sexes are kinds of person, but nobody is introduced as "wife Jane Doe".
NOT_ROLES = ["relative", "friend", "male_child", "female_child", "child", "inhabitant"]
PLAIN_PEOPLE = {"man", "woman", "person", "individual", "boy", "girl", "guy", "lady", "self"}
# These are common in news, but WordNet lacks them or lists a thing as their first sense.
NEWS_ROLES = word_list(
    "ace aide boss chair chief co-chair co-founder congresswoman deputy forward founder "
    "governor head justice keeper lawmaker midfielder model queen star striker winger"
)
# These offsets name the synsets of former, previous, late, future, incoming, elect and so on.
TEMPORAL = word_list(
    "00097674 01294051 01294185 01294756 01294857 01645490 01729567 01729820 01756167 01757484 "
    "00035368 00666058 00667208 01294975 01640261 01731109"
)
AFTER_THE_ROLE = {"designate", "elect", "emeritus"}
# These say something else before a role: "the old president".
AMBIGUOUS = {"old", "next", "sometime", "succeeding"}


def hyponyms(offset: str, nouns: dict[str, Synset]) -> set[str]:
    below = [pointer.offset for pointer in nouns[offset].pointers if pointer.symbol == HYPONYM]
    return {offset}.union(*(hyponyms(each, nouns) for each in below))


def roles(nouns: dict[str, Synset], senses: dict[str, list[str]]) -> set[str]:
    """Finds the common nouns whose first sense is a kind of person."""
    people = hyponyms(senses["person"][0], nouns)
    people -= set().union(*(hyponyms(senses[word][0], nouns) for word in NOT_ROLES))
    words = {word for offset in people for word in nouns[offset].words}
    common = {word.lower() for word in words if word.islower() or word.isupper() or " " in word}
    found = {word for word in common if senses[word.replace(" ", "_")][0] in people}
    return (found | set(NEWS_ROLES)) - PLAIN_PEOPLE


def temporal_adjectives(adjectives: dict[str, Synset]) -> set[str]:
    words = {word for offset in TEMPORAL for word in adjectives[offset].words} - AMBIGUOUS
    return {f"{word}\t{'after' if word in AFTER_THE_ROLE else 'before'}" for word in words}


def antonyms(synsets: dict[str, Synset]) -> Iterator[str]:
    for synset in synsets.values():
        for pointer in synset.pointers:
            if pointer.symbol == ANTONYM:
                one = synset.words[pointer.source_word - 1]
                other = synsets[pointer.offset].words[pointer.target_word - 1]
                if one < other and (one + other).isalpha() and (one + other).islower():
                    yield f"{one}\t{other}"


def places(
    nouns: dict[str, Synset], adjectives: dict[str, Synset], senses: dict[str, list[str]]
) -> Iterator[str]:
    """Yields a row for each country and US state.

    It holds the kind, the name, the form that stands before a role, and then the other names.
    """
    derived: dict[str | None, list[str]] = defaultdict(list)
    for synset in adjectives.values():
        for pointer in synset.pointers:
            if pointer.symbol == PERTAINYM:
                derived[pointer.offset].append(synset.words[pointer.source_word - 1])
    all_adjectives = {word for synset in adjectives.values() for word in synset.words}

    def describe(name: str, demonym: str | None) -> tuple[list[str], list[str]]:
        offsets = senses.get(name.lower().replace(" ", "_"), [])
        offset = next((each for each in offsets if name in nouns[each].words), None)
        known = [demonym] if demonym and demonym in all_adjectives - {f"{name}er"} else []
        return nouns[offset].words if offset else [], [*known, *derived.get(offset, [])]

    def row(kind: str, name: str, before_role: str, others: Iterable[str]) -> str:
        proper = {other for other in others if other[0].isupper()} - {name, before_role}
        return "\t".join([kind, name, before_role, *sorted(proper)])

    countries = [country.info() for country in countryinfo.all_countries()]
    countries.sort(key=lambda country: -(country.get("population") or 0))
    taken: set[str] = set()  # "French" belongs to France, not to Martinique
    for country in countries:
        name = country["name"].removeprefix("The ")
        if name in taken or not country.get("demonym"):
            continue
        aliases, forms = (
            [w for w in ws if w not in taken] for ws in describe(name, country["demonym"])
        )
        taken.update([name], aliases, forms)
        yield row("country", name, [*forms, name][0], [*aliases, *forms])
    for name in countryinfo.CountryInfo("United States").provinces():
        yield row("state", name, name, set(describe(name, None)[1]) - taken)


def irregular_forms(exception_lists: Iterable[Path]) -> set[str]:
    """Each inflected word that WordNet's rules miss, with the words that it is a form of."""
    bases = defaultdict(set)
    for form, *lemmas in (row for path in exception_lists for row in entries(path)):
        if "".join([form, *lemmas]).isalpha():
            bases[form] |= set(lemmas) - {form}
    return {"\t".join([form, *sorted(each)]) for form, each in bases.items() if each}


def main() -> None:
    job = read_command("word_lists", ArgumentParser(description=__doc__))
    paths = [job.input(f"wordnet/data.{part}") for part in ("noun", "adj", "verb")]
    nouns, adjectives, verbs = map(read_synsets, paths)
    senses = read_senses(job.input("wordnet/index.noun"))
    lists = {
        "roles.tsv": roles(nouns, senses),
        "temporal.tsv": temporal_adjectives(adjectives),
        "antonyms.tsv": {pair for part in (nouns, adjectives, verbs) for pair in antonyms(part)},
        "places.tsv": set(places(nouns, adjectives, senses)),
        "irregular-forms.tsv": irregular_forms(
            job.input(f"wordnet/{part}.exc") for part in ("noun", "adj", "verb", "adv")
        ),
    }
    notice = re.findall(r"(?m)^  \d+ (.*?) *$", paths[0].read_text())
    for name, rows in lists.items():
        path = job.output(name)
        path.write_text("".join(f"{row}\n" for row in sorted(rows)), "utf-8")
        path.with_name("WORDNET-LICENSE").write_text("\n".join(notice) + "\n")


if __name__ == "__main__":
    main()
