"""The data classes of an answer, whether a chat model or code wrote it."""

from dataclasses import asdict, dataclass, field
from typing import Any

from agents.assistant.memory import Memory
from agents.models import Turn


@dataclass(frozen=True)
class Source:
    """A verbatim quote and its location in a document."""

    document_id: int
    file: str
    page: int | None
    heading: str
    paragraph: int | None
    quote: str


@dataclass(frozen=True)
class Layout:
    """How a page lays out a claim: a lead-in line, then a table or a list."""

    lead: str = ""
    # Without column headings, the first cell of each row is its label.
    head: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()
    items: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        table = [" | ".join(row) for row in (self.head, *self.rows)]
        return "\n".join(filter(None, [self.lead, *table, *(f"- {item}" for item in self.items)]))


@dataclass(frozen=True)
class Claim:
    # All of it as plain text, even if it has a layout.
    text: str
    sources: tuple[Source, ...] = ()
    is_quote: bool = False
    layout: Layout | None = None


@dataclass(frozen=True)
class Calculation:
    tool: str
    title: str
    understood: list[str]
    working: list[str]
    result: str
    inputs: dict[str, str]


@dataclass(frozen=True)
class Answer:
    claims: list[Claim] = field(default_factory=list)
    calculations: list[Calculation] = field(default_factory=list)
    answerable: bool = False
    memory: Memory = field(default_factory=Memory)
    surveyed: bool = False
    writer: Turn.Writer = Turn.Writer.COMPOSER
    fallback: str = ""

    @property
    def sources(self) -> list[Source]:
        return list(dict.fromkeys(source for claim in self.claims for source in claim.sources))

    @property
    def numbered_claims(self) -> list[dict[str, Any]]:
        numbers = {source: number for number, source in enumerate(self.sources, start=1)}
        return [
            {
                "text": claim.text,
                "citations": sorted({numbers[source] for source in claim.sources}),
                "is_quote": claim.is_quote,
            }
            | ({"layout": asdict(claim.layout)} if claim.layout else {})
            for claim in self.claims
        ]

    @property
    def text(self) -> str:
        return "\n".join(
            " ".join([claim["text"], *(f"[{number}]" for number in claim["citations"])])
            for claim in self.numbered_claims
        )
