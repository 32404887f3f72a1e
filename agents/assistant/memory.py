"""What one turn hands to the next. It is stored on the turn, so a conversation survives a restart."""

from dataclasses import dataclass, field, replace
from typing import Any, Self


@dataclass(frozen=True)
class Subject:
    """A product, a notice or a handout: one thing, however many files describe it."""

    title: str
    documents: list[int]


@dataclass(frozen=True)
class Memory:
    subject: Subject | None = None
    # The latest list shown, in its order, for "the second one".
    listed: list[Subject] = field(default_factory=list)
    # What the pupil has said towards a savings calculation: amount or goal, rate, term, kind, method, tax.
    figures: dict[str, str] = field(default_factory=dict)
    # Whether the last turn gave such a calculation, or asked for something that it needs.
    is_calculating: bool = False

    def moved_to(self, subject: Subject | None) -> Self:
        """What was said about another product does not hold for this one, except the pupil's own money."""
        figures = self.figures
        if subject != self.subject:
            figures = {name: said for name, said in figures.items() if name in ("amount", "kind", "tax")}
        return replace(self, subject=subject, figures=figures, is_calculating=False)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        subject = stored.get("subject")
        return cls(
            subject=Subject(**subject) if subject else None,
            listed=[Subject(**each) for each in stored.get("listed", [])],
            figures=stored.get("figures", {}),
            is_calculating=stored.get("is_calculating", False),
        )
