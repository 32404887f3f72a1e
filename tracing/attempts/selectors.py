from django.db.models import Max

from classroom.models import Classroom
from knowledge.items.selectors import items_open_to
from knowledge.models import Curriculum, Item
from tracing.attempts.models import AttemptQuerySet
from tracing.models import Attempt


def attempts_in(curriculum: Curriculum) -> AttemptQuerySet:
    return Attempt.objects.counted().filter(concept__curriculum=curriculum)


def choices_of(item: Item) -> int | None:
    return len(item.choices.splitlines()) or None


def label_of(item: Item) -> str:
    """All of a generator's items share one label, since each is asked too rarely to learn its difficulty."""
    return item.generator or f"item {item.pk}"


def choices_by_label(classroom: Classroom, **filters: object) -> dict[tuple[int, str], int | None]:
    """How many choices the classroom's written items have, by concept id and by each label that means one."""
    items = items_open_to(classroom).filter(generator="", **filters).exclude(choices="")
    return {
        (item.concept_id, label): choices_of(item)
        for item in items.only("concept", "code", "choices", "generator")
        for label in filter(None, [item.code, label_of(item)])
    }


def last_sequence(classroom: Classroom) -> int:
    """The highest sequence number used or set aside. Lock the classroom before taking the next."""
    used = classroom.attempts.aggregate(last=Max("sequence", default=0))
    set_aside = classroom.import_batches.aggregate(last=Max("last_sequence", default=0))
    return max(used["last"], set_aside["last"])
