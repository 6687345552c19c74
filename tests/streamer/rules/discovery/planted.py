"""A small stream of real speeches, with notes that use abbreviations, spellings and synonyms."""

from itertools import cycle, product

from tests.corpus import sentences

DEFINITIONS = [
    "The Harbour Dredging Authority (HDA) met on Monday.",
    "Members joined the Joint Committee on the Safety of Inland Ferries and Barges (JCSIFB).",
    "Loans came from the Asian Development Bank (ADB) last year.",
    "Grants came from the Atlantic Drilling Board (ADB) last week.",
    "Doctors at the World Health Organization (WHO) gave a warning.",
    "They cited the QRT (Quokka Rescue Team) twice.",
]
_OPENINGS = ["On Monday", "Last week", "In the spring", "After the vote", "This year", "Once again"]
_FRAMES = {
    ("HDA", "Harbour Dredging Authority"): [
        "the {} approved the plan.",
        "we asked the {} for a permit.",
        "a report by the {} was published.",
    ],
    ("JCSIFB", "ADB", "WHO", "QRT"): ["the {} replied."],
    ("colour", "color"): ["the {} of the walls faded.", "she chose a bright {} for the door."],
    ("physicians", "doctors", "nurses"): [
        "the {} treated patients at the clinic.",
        "the hospital hired more {} for its wards.",
        "many {} prescribed the drug to patients.",
    ],
    ("exports", "imports"): ["our {} of grain rose sharply.", "the value of {} fell by a tenth."],
}


def notes():
    return DEFINITIONS + [
        f"{opening} {frame.format(term)}"
        for terms, frames in _FRAMES.items()
        for term, frame, opening in product(terms, frames, _OPENINGS)
    ]


def records():
    days = cycle(f"2024-01-{day:02}" for day in range(1, 29))
    texts = [(each, "speeches") for each in sentences(2_000)] + [
        (each, "notes") for each in notes()
    ]
    return [{"text": text, "source": source, "time": next(days)} for text, source in texts]


def found(streamer, phrase, **options):
    listed = streamer.paraphrases(phrase, **options).paraphrases
    return {each.phrase: each.kind for each in listed}
