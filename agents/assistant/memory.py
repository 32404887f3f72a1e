"""What one turn hands to the next. It is stored on the turn, so a conversation survives a restart."""

from dataclasses import dataclass, field, replace
from typing import Any, Self


@dataclass(frozen=True)
class Subject:
    """A product, a notice or a handout: one thing, however many files describe it."""

    title: str
    documents: list[int]


@dataclass(frozen=True)
class Saver:
    """Whom a savings account is wanted for."""

    youngest: int
    oldest: int
    # Keys of `knowledge.library.savings.people.GROUPS`.
    groups: list[str] = field(default_factory=list)
    # True if the pupil gave no age, so the ages are the default for a classroom.
    is_assumed: bool = False


@dataclass(frozen=True)
class Wish:
    """What is wanted of a savings account, as far as its facts can tell. Each part may be left open."""

    kind: str = ""
    banks: list[str] = field(default_factory=list)
    order: str = ""
    # The shortest and the longest term that will do.
    months: list[int] = field(default_factory=list)
    amount: int = 0
    least_rate: str = ""
    is_tax_free: bool = False
    is_compound: bool = False

    @property
    def is_open(self) -> bool:
        """Whether the wish has no criterion, except perhaps the kind of account (적금 or 예금)."""
        return self == Wish(kind=self.kind) and self.kind != "any_time"


@dataclass(frozen=True)
class Memory:
    subject: Subject | None = None
    # The latest list shown, in its order, for "the second one".
    listed: list[Subject] = field(default_factory=list)
    # What the pupil has said towards a savings calculation: amount or goal, rate, term, kind, method, tax.
    figures: dict[str, str] = field(default_factory=dict)
    # Whether the last turn gave such a calculation, or asked for something that it needs.
    is_calculating: bool = False
    # The criteria of the last turn's list, if any, so that "and for my grandmother?" can reuse them.
    wish: Wish | None = None
    # The last person whom accounts were wanted for, and what the pupil has said of their own age.
    saver: Saver | None = None
    pupil: Saver | None = None

    def moved_to(self, subject: Subject | None) -> Self:
        """The memory for `subject`. On a change of subject, only the amount, kind and tax are kept."""
        figures = self.figures
        is_same = subject and self.subject and set(subject.documents) & set(self.subject.documents)
        if subject != self.subject and not is_same:
            figures = {name: said for name, said in figures.items() if name in ("amount", "kind", "tax")}
        return replace(self, subject=subject, figures=figures, is_calculating=False, wish=None)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        parts = {"subject": Subject, "wish": Wish, "saver": Saver, "pupil": Saver}
        return cls(
            listed=[Subject(**each) for each in stored.get("listed", [])],
            figures=stored.get("figures", {}),
            is_calculating=stored.get("is_calculating", False),
            **{name: part(**stored[name]) for name, part in parts.items() if stored.get(name)},
        )
