"""Questions and answers as pages show them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery
from django.urls import reverse

from agents.assistant.answers import Source
from agents.models import Citation, Thread, Turn


@dataclass(frozen=True)
class Link:
    number: int
    source: Citation | Source
    url: str


@dataclass(frozen=True)
class Statement:
    text: str
    is_quote: bool
    links: list[Link]


@dataclass(frozen=True)
class Exchange:
    turn: Turn
    statements: list[Statement]


def exchanges_in(thread: Thread) -> list[Exchange]:
    exchanges = []
    for turn in thread.turns.prefetch_related("citations"):
        links = {citation.number: _link(citation) for citation in turn.citations.all()}
        exchanges.append(Exchange(turn, statements_of(turn.claims, turn.calculations, links)))
    return exchanges


def statements_of(
    claims: list[dict[str, Any]], calculations: list[dict[str, Any]], links: Mapping[int, Link]
) -> list[Statement]:
    """Less those that only repeat a result, which a page shows under its working."""
    results = tuple(calculation["result"] for calculation in calculations)
    return [
        Statement(claim["text"], claim["is_quote"], [links[number] for number in claim["citations"]])
        for claim in claims
        if claim["citations"] or not claim["text"].endswith(results)
    ]


def with_first_question(threads: QuerySet[Thread]) -> QuerySet[Thread]:
    """Those in which something was asked. The first question serves as a title."""
    first = Turn.objects.filter(thread=OuterRef("pk"), number=1).values("question")
    return threads.annotate(first_question=Subquery(first)).filter(first_question__isnull=False)


def _link(citation: Citation) -> Link:
    return Link(citation.number, citation, reverse("library:citation", args=[citation.pk]))
