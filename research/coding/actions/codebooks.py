"""Edits go to the newest version, or to a copy of it once a sample uses it."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from classroom.models import Study
from core.errors import Conflict, Refusal
from core.text.typed import accept_text
from research.coding.models import Codebook, Dimension, TextKind
from research.protocol.access import lock_study

DEFAULT_CODEBOOK = Path(__file__).parent.parent / "default_codebook.toml"
MAX_CATEGORIES = 9  # One for each digit key.
MAX_DIMENSIONS = 12
MAX_DEFINITION_LENGTH = 2000


@dataclass(frozen=True)
class Category:
    label: str
    definition: str = ""
    example: str = ""


@transaction.atomic
def create_codebook(study: Study, *, language: str = "ko") -> Codebook:
    """Start from the shipped codebook. Does nothing if the study has one."""
    if codebook := lock_codebook(study):
        return codebook
    codebook = study.codebooks.create(version=1)
    for shipped in tomllib.loads(DEFAULT_CODEBOOK.read_text(encoding="utf-8"))["dimensions"]:
        wording = shipped[language]
        for text_kind in shipped["text_kinds"]:
            codebook.dimensions.create(
                text_kind=text_kind,
                key=shipped["key"],
                scale=shipped["scale"],
                narrative_value=shipped.get("narrative_value"),
                name=wording["name"],
                definition=wording["definition"],
                categories=[asdict(Category(*row)) for row in wording["categories"]],
            )
    return codebook


@transaction.atomic
def save_dimension(
    study: Study,
    text_kind: str,
    key: str,
    *,
    name: str,
    definition: str,
    scale: str,
    categories: Sequence[Category],
    narrative_value: int | None = None,
    is_new: bool = False,
) -> Dimension:
    """Add the dimension with this key, or change it. `is_new` refuses to change one."""
    if text_kind not in TextKind.values or scale not in Dimension.Scale.values:
        raise Refusal(_("Choose a kind of text and a scale."))
    if not re.fullmatch("[a-z][a-z0-9_]{0,29}", key):
        raise Refusal(_("A variable name starts with a letter, and has up to 30 of a-z, 0-9 and _."))
    unnamed = _("A dimension needs a name and a definition.")
    fields: dict[str, Any] = {
        "name": accept_text(name, limit=100, if_empty=unnamed).strip(),
        "definition": accept_text(definition, limit=MAX_DEFINITION_LENGTH, if_empty=unnamed).strip(),
        "scale": scale,
        "categories": _accept_categories(categories),
        "narrative_value": narrative_value,
    }
    if narrative_value is not None and narrative_value not in range(len(categories)):
        raise Refusal(_("The narrative category must be one of the dimension's categories."))

    codebook = lock_codebook(study) or study.codebooks.create(version=1)
    if present := codebook.dimensions.filter(text_kind=text_kind, key=key).first():
        if is_new:
            raise Conflict(_("“%(text)s” is there twice.") % {"text": key})
        if all(getattr(present, field) == value for field, value in fields.items()):
            return present
    others = codebook.dimensions.filter(text_kind=text_kind).exclude(key=key)
    if others.count() >= MAX_DIMENSIONS:
        raise Refusal(_("A kind of text has at most %(limit)d dimensions.") % {"limit": MAX_DIMENSIONS})
    if narrative_value is not None and others.exclude(narrative_value=None).exists():
        raise Refusal(_("Another dimension already says which of these texts are narrative."))
    return _editable(codebook).dimensions.update_or_create(text_kind=text_kind, key=key, defaults=fields)[0]


@transaction.atomic
def remove_dimension(study: Study, text_kind: str, key: str) -> None:
    codebook = lock_codebook(study)
    if codebook and codebook.dimensions.filter(text_kind=text_kind, key=key).exists():
        _editable(codebook).dimensions.filter(text_kind=text_kind, key=key).delete()


def lock_codebook(study: Study) -> Codebook | None:
    """The newest version, which nobody else can edit or draw from until this transaction ends."""
    return lock_study(study).codebooks.last()


def _editable(codebook: Codebook) -> Codebook:
    if not codebook.is_used:
        return codebook
    successor = codebook.study.codebooks.create(version=codebook.version + 1)
    for dimension in codebook.dimensions.all():
        dimension.pk, dimension.codebook = None, successor
        dimension.save(force_insert=True)
    return successor


def _accept_categories(categories: Sequence[Category]) -> list[dict[str, str]]:
    unlabelled = _("A dimension has 2 to %(limit)d categories, each with a label of its own.")
    unlabelled %= {"limit": MAX_CATEGORIES}
    accepted = [
        {
            "label": accept_text(each.label, limit=100, if_empty=unlabelled).strip(),
            "definition": accept_text(each.definition, limit=MAX_DEFINITION_LENGTH).strip(),
            "example": accept_text(each.example, limit=MAX_DEFINITION_LENGTH).strip(),
        }
        for each in categories
    ]
    if not 2 <= len({each["label"] for each in accepted}) == len(accepted) <= MAX_CATEGORIES:
        raise Refusal(unlabelled)
    return accepted
