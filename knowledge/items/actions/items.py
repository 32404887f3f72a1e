from typing import Any

from django.db import transaction
from django.dispatch import Signal
from django.forms import model_to_dict
from django.utils.translation import gettext as _

from classroom.models import User
from core.errors import Forbidden, Refusal
from knowledge.curricula.access import concepts_of, owner_for
from knowledge.curricula.actions.curricula import lock
from knowledge.curricula.selectors import in_use
from knowledge.generators import GENERATORS, draft_item
from knowledge.items.access import may_change_item
from knowledge.items.grading import key_of
from knowledge.items.grading.keys import prepare_item
from knowledge.models import Concept, Item

# Sent with `item` and `by` inside the transaction of an edit or upload that changes which answers are right.
# Higher apps grade its stored answers again.
item_key_changed = Signal()
# Sent likewise when an item is given another concept. Higher apps move its stored answers.
item_concept_changed = Signal()
# Sent likewise when an item is retired. Higher apps stop showing it.
item_retired = Signal()

# What a generator adds to a question without changing it, or its key.
HELP = ("hints", "hints_en", "solution", "solution_en", "mistakes", "column", "figure", "figure_en")


def generate_item(concept: Concept, seed: int | str) -> Item:
    """The concept's question for this seed. A question that came up before is the same stored item."""
    if concept.generator not in GENERATORS:
        raise Refusal(_("“%(name)s” has no question generator.") % {"name": concept.local_name})
    draft = draft_item(concept.generator, seed)
    fields = model_to_dict(draft, exclude=["id", "concept", "owner"])
    fields |= {name: getattr(draft, name) for name in ("generator", *HELP)}
    same = {"concept": concept, "question": draft.question, "variant": draft.variant}
    item = Item.objects.exclude(generator="").get_or_create(**same, defaults=fields)[0]
    # It may have been stored by a release whose generator helped less.
    if stale := [name for name in HELP if getattr(item, name) != fields[name]]:
        for name in stale:
            setattr(item, name, fields[name])
        item.save(update_fields=stale)
    return item


@transaction.atomic
def save_item(item: Item, *, by: User | None = None) -> Item:
    """A teacher's new item is her own, even on a shared curriculum. Anyone else's is shared."""
    lock(item.concept.curriculum)
    if stored := check_item(item, by=by):
        store_edit(item, stored, by=by)
    else:
        item.save()
    return item


def check_item(item: Item, *, by: User | None) -> Item | None:
    """Tidy an item and refuse one that cannot be saved. Returns its stored version, if it has one."""
    stored = Item.objects.filter(pk=item.pk).first()
    if by and not (concepts_of(by).contains(item.concept) and (not stored or may_change_item(by, stored))):
        raise Forbidden(_("This item is shared or is another teacher's."))
    item.owner = stored.owner if stored else owner_for(by)
    prepare_item(item)
    siblings = Item.objects.filter(concept__curriculum=item.concept.curriculum, owner=item.owner)
    if item.code and siblings.filter(code=item.code).exclude(pk=item.pk).exists():
        raise Refusal(_("Another item already has the id “%(id)s”.") % {"id": item.code})
    if stored:
        check_edit(item, stored)
    return stored


def check_edit(item: Item, stored: Item) -> None:
    """Refuse to reorder the choices of an item in use, as pupils' answers are stored as positions."""
    before, after = stored.choices.splitlines(), item.choices.splitlines()
    moved = any(choice in after and after.index(choice) != at for at, choice in enumerate(before))
    if (moved or bool(before) != bool(after)) and Item.objects.filter(in_use(Item)).contains(stored):
        raise Refusal(_("This item is in use, so its choices cannot move; retire it and add a new one."))


def store_edit(item: Item, stored: Item, *, by: User | None) -> None:
    item.save()
    if stored.picture != item.picture:
        discard_picture(stored)
    if key_of(item) != key_of(stored):
        item_key_changed.send(Item, item=item, by=by)
    if item.concept_id != stored.concept_id:
        item_concept_changed.send(Item, item=item, by=by)
    if item.is_retired and not stored.is_retired:
        item_retired.send(Item, item=item, by=by)


def discard_picture(instance: Item, **_signal: Any) -> None:
    """Copies of an item share its picture's file, which goes with the last of them."""
    name, storage = instance.picture.name, instance.picture.storage

    def delete_if_unused() -> None:
        if name and not Item.objects.filter(picture=name).exists():
            storage.delete(name)

    transaction.on_commit(delete_if_unused, robust=True)
