"""“Tell me about …”, of a notice or a handout: how it opens, and what its sections are."""

import re

from django.utils.translation import gettext as _

from agents.assistant.answers import Claim, Layout
from agents.assistant.focus import Focus
from agents.assistant.links import without_links
from agents.assistant.passages import set_out
from knowledge.library.models import Chunk, Status
from knowledge.library.search.excerpts import Form, excerpts_of
from knowledge.library.search.orders import gives_orders, without_orders
from knowledge.library.search.records import Hit
from knowledge.library.search.text import joined

OPENING = 200
MOST_SECTIONS = 8

# What is left of the question without its spaces. The chat's buttons ask in these words.
_REQUEST = re.compile(
    r"(?:tellmeabout|whatis)?(?P<title>.*?)(?:about|(?:에[대관]해서?)?(?:알려|설명해)(?:줘요?|주세요))?"
)


def overview(focus: Focus) -> list[Claim]:
    """None unless the question holds nothing but its subject's name."""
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
    return [*_opening(first), *([Claim(contents.text, layout=contents)] if len(items) > 1 else [])]


def _opening(chunk: Chunk) -> list[Claim]:
    text = without_orders(chunk.text)
    excerpts = excerpts_of(text, chunk.heading)
    body = excerpts[1:] if excerpts[1:] and excerpts[0].form == Form.HEADING else excerpts
    shown = body[:1] + [each for each in body[1:] if each.end - body[0].start <= OPENING]
    place = (chunk.page, chunk.heading, chunk.paragraph)
    hit = Hit(chunk.pk, chunk.document_id, chunk.document.name, *place, text, 1, "", tuple(shown))
    return list(set_out(hit))
