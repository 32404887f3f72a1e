from copy import copy
from dataclasses import dataclass

from django.db import transaction
from django.forms import model_to_dict
from django.utils.translation import gettext as _

from classroom.models import User
from core.errors import Forbidden, Refusal
from core.tables import CellError, Row, Table, TableError
from core.uploads import ignored_headings
from knowledge.curricula.access import curricula_of, owner_for
from knowledge.curricula.actions.curricula import lock
from knowledge.curricula.labels import LabelIndex
from knowledge.items.actions.items import check_edit, store_edit
from knowledge.items.files import fields_of, read_items
from knowledge.items.grading.keys import prepare_item, settle_key
from knowledge.models import Curriculum, Item


@dataclass(frozen=True)
class ItemReport:
    added: int
    updated: int
    unchanged: int

    def summary(self) -> str:
        return _("Items: %(added)d added, %(updated)d updated, %(unchanged)d unchanged.") % vars(self)


@dataclass(frozen=True)
class ItemPlan:
    pairs: list[tuple[Item, Item | None]]  # Each item as its row would leave it, and as it is stored.
    ignored: list[str]

    def additions(self) -> list[Item]:
        return [item for item, stored in self.pairs if stored is None]

    def edits(self) -> list[tuple[Item, Item]]:
        return [(item, old) for item, old in self.pairs if old and model_to_dict(item) != model_to_dict(old)]

    def report(self) -> ItemReport:
        added, updated = len(self.additions()), len(self.edits())
        return ItemReport(added, updated, len(self.pairs) - added - updated)


def plan_items(
    data: bytes, *, curriculum: Curriculum, file_name: str = "", by: User | None = None
) -> ItemPlan:
    """What importing the file would do. It writes nothing."""
    if by and not curricula_of(by).contains(curriculum):
        raise Forbidden(_("That curriculum is another teacher's."))
    table = read_items(data, file_name)
    if not (pairs := _read_rows(table, _Matcher(curriculum, owner_for(by)))):
        raise TableError(_("There are no items below the header.")).in_file(file_name)
    return ItemPlan(pairs, ignored_headings(table))


@transaction.atomic
def import_items(
    data: bytes, *, curriculum: Curriculum, file_name: str = "", by: User | None = None
) -> ItemReport:
    """Add or update the uploader's own items, all or nothing. A second run changes nothing."""
    plan = plan_items(data, curriculum=lock(curriculum), file_name=file_name, by=by)
    report = plan.report()
    Item.objects.bulk_create(plan.additions())
    for item, stored in plan.edits():
        store_edit(item, stored, by=by)
    return report


class _Matcher:
    """Matches a row to a stored item by id or, failing that, by concept, question and choices."""

    def __init__(self, curriculum: Curriculum, owner: User | None) -> None:
        self.owner = owner
        self.concepts = LabelIndex(curriculum.concepts.filter(is_placeholder=False))
        stored = Item.objects.filter(concept__curriculum=curriculum, owner=owner, generator="")
        self.by_code = {item.code: item for item in stored if item.code}
        self.by_wording = {_wording(item): item for item in stored}

    def read(self, row: Row) -> tuple[Item, Item | None]:
        """The item as the row would leave it, and as it is stored."""
        fields = fields_of(row) | {"concept": self.concepts.get(row["concept"])}
        item = Item(**{"owner": self.owner, "kind": "", **fields})
        if stored := self._stored(item):
            item = copy(stored)
            for name, value in fields.items():
                setattr(item, name, value)
        settle_key(item)
        prepare_item(item)
        if stored:
            check_edit(item, stored)
        return item, stored

    def _stored(self, item: Item) -> Item | None:
        if item.code in self.by_code:
            return self.by_code[item.code]
        same = self.by_wording.get(_wording(item))
        return None if same and same.code and item.code else same


def _wording(item: Item) -> tuple[int, str, str]:
    return item.concept_id, " ".join(item.question.split()), item.choices


def _read_rows(table: Table, matcher: _Matcher) -> list[tuple[Item, Item | None]]:
    pairs, first_rows = [], dict[object, Row]()
    for row in table:
        try:
            item, stored = matcher.read(row)
        except (CellError, Refusal) as error:
            table.reject(row.line, error)
            continue
        first = first_rows.setdefault(item.pk or item.code or _wording(item), row)
        if first is row:
            pairs.append((item, stored))
        elif first.cells != row.cells:
            table.reject(row.line, _("Line %(line)d gives the same item differently.") % {"line": first.line})
    return pairs
