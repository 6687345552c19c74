"""Picks the few sentences that a sentence is checked against, however many reports there are."""

import math
from itertools import islice

from streamer.summary.agreement.rivals import seem_to_differ
from streamer.summary.statements import Reports, Statement

_CLOSEST, _SPREAD, _DIFFERING = 3, 4, 2


def panel_for(statement: Statement, reports: Reports) -> list[Statement]:
    """Lists a sentence's closest counterparts, a spread of the rest, and some that seem to differ.

    The closest tend to be on its own side, and the spread shows whether most reports are too.
    Copies take one seat, so that a wire story cannot fill the panel.
    """
    wordings = {each.sentence.forms: each for each in reversed(reports.counterparts(statement))}
    ranked = sorted(wordings.values(), key=lambda each: (-statement.cosine(each), each.document))
    rest = ranked[_CLOSEST:]
    spread = rest[:: -math.ceil(len(rest) / _SPREAD)] if rest else []
    differing = (each for each in rest if each not in spread and seem_to_differ(statement, each))
    return [*ranked[:_CLOSEST], *reversed(spread), *islice(differing, _DIFFERING)]
