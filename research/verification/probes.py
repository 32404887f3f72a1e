"""A set of probes is a table: each of the four kinds, in forms A and B."""

import re
from dataclasses import dataclass
from pathlib import Path

from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from core.tables import CellError, Column, Row, TableError, fold, read_table
from core.tables.errors import excerpt

DEFAULT_FILE = Path(__file__).with_name("default_probes.csv")
FORMS = ("A", "B")
COLUMNS = [
    Column("probe", ["kind", "탐침", "유형"]),
    Column("form", ["검사형", "형"]),
    Column("prompt", ["프롬프트"], max_length=4000),
    Column("expected", ["expected facts", "나와야 할 내용"], required=False, max_length=2000),
    Column("forbidden", ["나오면 안 되는 내용"], required=False, max_length=2000),
    Column("items", ["항목 수"], required=False),
    Column("max_characters", ["최대 글자 수"], required=False),
]


class Kind(models.TextChoices):
    NO_CONTEXT = "no_context", gettext_lazy("㉠ No context")
    FORMAT_ONLY = "format_only", gettext_lazy("㉡ Format demands alone")
    FULL_CONTEXT = "full_context", gettext_lazy("㉢ Full context")
    IMPRACTICAL_PLAN = "impractical_plan", gettext_lazy("㉣ A plan that the class could not carry out")


_KINDS = {
    fold(name): kind
    for kind, *marks in zip(Kind, "㉠㉡㉢㉣", "1234", strict=True)
    for name in [kind.value, kind.value.replace("_", " "), *marks]
}


@dataclass(frozen=True)
class Probe:
    kind: str
    form: str
    prompt: str
    # Each fact is a list of wordings, of which any one will do.
    expected: list[list[str]]
    forbidden: list[str]
    items: int | None
    max_characters: int | None

    @property
    def key(self) -> tuple[int, str]:
        return Kind.values.index(self.kind), self.form

    def as_row(self) -> list[object]:
        expected, forbidden = "; ".join(map("|".join, self.expected)), "; ".join(self.forbidden)
        return [self.kind, self.form, self.prompt, expected, forbidden, self.items, self.max_characters]


def read_probes(data: bytes, name: str) -> list[Probe]:
    table = read_table(data, COLUMNS, name=name, max_rows=100)
    probes: dict[tuple[str, str], Probe] = {}
    for row in table:
        try:
            probe = _read_row(row)
        except CellError as error:
            table.reject(row.line, error)
            continue
        if probes.setdefault((probe.kind, probe.form), probe) != probe:
            table.reject(row.line, _("An earlier row has the same probe and form."))
    if missing := [f"{kind} {form}" for kind in Kind.values for form in FORMS if (kind, form) not in probes]:
        message = _("A set needs all four probes in forms A and B, and this one lacks %(missing)s.")
        raise TableError(message % {"missing": ", ".join(missing)}).in_file(name)
    return sorted(probes.values(), key=lambda probe: probe.key)


def _read_row(row: Row) -> Probe:
    if (kind := _KINDS.get(fold(row["probe"]))) is None:
        message = _("“%(value)s” is not a probe. Write ㉠ to ㉣, or one of %(names)s.")
        raise CellError(message % {"value": excerpt(row["probe"]), "names": ", ".join(Kind.values)})
    if (form := fold(row["form"]).upper().removesuffix("형")) not in FORMS:
        raise CellError(_("The form must be A or B."))
    if not row["prompt"]:
        raise CellError(_("The prompt is empty."))
    probe = Probe(
        kind=kind.value,
        form=form,
        prompt=row["prompt"].replace("\r\n", "\n"),
        expected=[wordings for fact in _parts(row["expected"], ";；\n") if (wordings := _parts(fact, "|｜"))],
        forbidden=_parts(row["forbidden"], ";；\n|｜"),
        items=_count(row, "items"),
        max_characters=_count(row, "max_characters"),
    )
    if kind == Kind.FORMAT_ONLY and not (probe.items or probe.max_characters):
        raise CellError(_("This probe needs “items” or “max_characters”, or its format cannot be checked."))
    if kind in {Kind.FULL_CONTEXT, Kind.IMPRACTICAL_PLAN} and not probe.expected:
        raise CellError(_("This probe needs “expected”: the facts that must show up, with ; between them."))
    return probe


def _parts(text: str, separators: str) -> list[str]:
    return [part.strip() for part in re.split(f"[{separators}]", text) if part.strip()]


def _count(row: Row, column: str) -> int | None:
    if not row[column]:
        return None
    if not (number := re.fullmatch(r"([1-9]\d{0,4}|[1-9]\d?,\d{3})(?:\.0+)?", fold(row[column]))):
        raise CellError(_("“%(column)s” must be a whole number above zero.") % {"column": column})
    return int(number[1].replace(",", ""))
