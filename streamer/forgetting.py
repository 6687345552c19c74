"""Reads a `forget` request, and answers one that only asks how much it would remove."""

from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.corpus.request import ForgetRequest, ForgetResult
from streamer.corpus.selection import Amount, Selection
from streamer.errors import ForbiddenError, InputError
from streamer.models.toolkit import Toolkit
from streamer.records import scope_of
from streamer.similarity.evidence import Evidence
from streamer.text.tokens import tokenize


def preview(request: ForgetRequest, evidence: Evidence, _: Toolkit) -> ForgetResult:
    """An engine never writes, so a transport forgets only if it takes the request elsewhere."""
    if not request.dry_run:
        raise ForbiddenError(
            "To forget, send this request by itself. A service takes it over HTTP, with its token."
        )
    corpus, pinned = evidence.corpus.whole, {"view": request.view and request.view.pinned()}
    amount = lookups.selected(corpus, selection_of(request.model_copy(update=pinned), corpus))
    return result_of(amount, corpus, dry_run=True).model_copy(update=pinned)


def selection_of(request: ForgetRequest, corpus: Corpus) -> Selection:
    if corpus.recipe.from_counts:
        raise InputError("A store made from counts holds no text to forget. Make it again.")
    phrase = tokenize(request.containing or "")
    if request.containing is not None and not phrase:
        raise InputError("containing: needs at least one token.")
    return Selection.of(scope_of(request.view), phrase)


def result_of(amount: Amount, corpus: Corpus, *, dry_run: bool) -> ForgetResult:
    totals = lookups.totals(corpus)
    return ForgetResult(
        **vars(amount), dry_run=dry_run, expired_tokens=totals.tokens_ever - totals.tokens
    )
