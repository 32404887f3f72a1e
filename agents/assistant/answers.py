"""An answer as a value, whoever wrote it."""

from dataclasses import dataclass, field
from typing import Any

from agents.assistant.memory import Memory
from agents.models import Turn


@dataclass(frozen=True)
class Source:
    """A document's own words, and where they stand."""

    document_id: int
    file: str
    page: int | None
    heading: str
    paragraph: int | None
    quote: str


@dataclass(frozen=True)
class Claim:
    text: str
    sources: tuple[Source, ...] = ()
    is_quote: bool = False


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
            for claim in self.claims
        ]

    @property
    def text(self) -> str:
        return "\n".join(
            " ".join([claim["text"], *(f"[{number}]" for number in claim["citations"])])
            for claim in self.numbered_claims
        )
