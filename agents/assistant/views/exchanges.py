"""Questions and answers as pages show them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery
from django.urls import reverse

from agents.assistant.answers import Source
from agents.assistant.views.blocks import Block, blocks_in, blocks_of
from agents.models import Citation, DocumentState, Thread, Turn


@dataclass(frozen=True)
class Link:
    number: int
    source: Citation | Source
    url: str
    state: DocumentState
    # The link before it named this place already, so its number is enough.
    is_same_place: bool = False

    @property
    def quote(self) -> list[Block]:
        return blocks_in(self.source.quote)


@dataclass(frozen=True)
class Statement:
    blocks: list[Block]
    is_quote: bool
    links: list[Link]


@dataclass(frozen=True)
class Reply:
    statements: list[Statement]

    @property
    def document_states(self) -> set[DocumentState]:
        return {link.state for statement in self.statements for link in statement.links}


@dataclass(frozen=True)
class Exchange:
    turn: Turn
    reply: Reply


def exchanges_in(thread: Thread) -> list[Exchange]:
    exchanges = []
    for turn in thread.turns.prefetch_related("citations__document"):
        links = {citation.number: _link(citation) for citation in turn.citations.all()}
        exchanges.append(Exchange(turn, reply_of(turn.claims, turn.calculations, links)))
    return exchanges


def reply_of(
    claims: list[dict[str, Any]], calculations: list[dict[str, Any]], links: Mapping[int, Link]
) -> Reply:
    """The reply to display, without claims that only repeat a calculation, which is shown separately."""
    repeats = tuple(line for each in calculations for line in [each["result"], *each["understood"]])
    statements, last_place = [], None
    for claim in claims:
        shown = []
        for link in (links[number] for number in claim["citations"]):
            place = link.source.file, link.source.page or link.source.heading
            shown.append(replace(link, is_same_place=place == last_place))
            last_place = place
        if shown or not claim["text"].endswith(repeats):
            statements.append(Statement(blocks_of(claim), claim["is_quote"], shown))
    return Reply(statements)


def with_first_question(threads: QuerySet[Thread]) -> QuerySet[Thread]:
    """Threads that have a question that shows no distress, annotated with the first such as a title."""
    first = Turn.objects.filter(thread=OuterRef("pk"), shows_distress=False).order_by("number")
    return threads.annotate(first_question=Subquery(first.values("question")[:1])).filter(
        first_question__isnull=False
    )


def _link(citation: Citation) -> Link:
    return Link(
        citation.number, citation, reverse("library:citation", args=[citation.pk]), citation.document_state
    )
