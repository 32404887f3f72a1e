"""“Tell me about …”, of a notice or a handout: how it opens, and what its sections are."""

import re
from itertools import takewhile

from django.utils.translation import gettext as _

from agents.assistant.answers import Claim, Layout
from agents.assistant.focus import Focus
from agents.assistant.links import without_links
from agents.assistant.passages import set_out
from knowledge.library.models import Chunk, Document, Status
from knowledge.library.search.excerpts import Form
from knowledge.library.search.hits import hit_quoting
from knowledge.library.search.orders import gives_orders
from knowledge.library.search.shelf import entries_of
from knowledge.library.search.text import joined
from knowledge.library.selectors import searchable

OPENING = 200
MOST_SECTIONS = 8

# Matched against the question without its spaces. The chat's suggestion buttons use these words.
_REQUEST = re.compile(
    r"(?:tellmeabout|whatis)?(?P<title>.*?)(?:about|(?:에[대관]해서?)?(?:알려|설명해)(?:줘요?|주세요))?"
)


def overview(focus: Focus) -> list[Claim]:
    """The overview's claims. Empty unless the question only asks about its subject by name."""
    request = _REQUEST.fullmatch(joined(focus.question))
    if not (focus.chosen and request):
        return []
    chunks = Chunk.objects.filter(document__in=focus.chosen.documents, document__status=Status.READY)
    first = chunks.select_related("document").first()
    if not first or not any(
        request["title"] in joined(name) for name in (focus.chosen.title, first.document.name)
    ):
        return []
    paths = chunks.filter(document=first.document).values_list("heading", flat=True)
    sections = dict.fromkeys(path.rpartition(" > ")[2] for path in paths if not gives_orders(path))
    items = tuple(without_links(each) for each in sections if each not in ("", focus.chosen.title))
    contents = Layout(_("You can ask about these parts:"), items=items[:MOST_SECTIONS])
    return [*_opening(first.document), *([Claim(contents.text, layout=contents)] if len(items) > 1 else [])]


def _opening(document: Document) -> list[Claim]:
    entries = [each for each in entries_of(searchable(document))[:20] if not gives_orders(each.paragraph)]
    body = [each for each in entries if each.excerpt.form != Form.HEADING] or entries
    shown = takewhile(
        lambda each: each.passage is body[0].passage and each.excerpt.end - body[0].excerpt.start <= OPENING,
        body[1:],
    )
    return list(set_out(hit_quoting([body[0], *shown], score=1))) if body else []
