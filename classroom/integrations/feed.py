"""Reading the event log from a cursor.

An id cannot be the cursor: PostgreSQL may commit id 8 in one classroom before id 7 in another, and a reader
who had seen 8 would never see 7. Within a classroom, writers queue for its lock, so serials commit in order.
A cursor is therefore the last serial read in each classroom.
"""

import base64
import struct
from collections.abc import Collection
from dataclasses import dataclass
from functools import reduce
from operator import or_

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils.translation import gettext as _

from classroom.models import Classroom, Event
from core.errors import Conflict

Cursor = dict[int, int]

_POSITION = struct.Struct(">II")
_FORMAT = "c1"
# SQLite refuses a condition more than a thousand terms deep.
CLASSROOMS_AT_ONCE = 200


@dataclass(frozen=True)
class Page:
    results: list[Event]
    cursor: Cursor
    has_more: bool


def read(classrooms: QuerySet[Classroom], cursor: Cursor, *, size: int, kinds: Collection[str] = ()) -> Page:
    ends = end_of(classrooms)
    if any(cursor.get(pk, 0) > end for pk, end in ends.items()):
        raise Conflict(_("This cursor is ahead of the log. Was the server restored from a backup?"))
    behind = [pk for pk, end in ends.items() if cursor.get(pk, 0) < end]
    if not behind:
        return Page([], cursor, has_more=False)

    taken = {pk: ends[pk] for pk in behind[:CLASSROOMS_AT_ONCE]}
    unread = []
    for pk, end in taken.items():
        start = cursor.get(pk, 0)
        # Unfiltered, a page needs no later events, and the bound avoids sorting the whole log.
        unread.append(
            Q(classroom=pk, serial__range=(start + 1, end if kinds else min(end, start + size + 1)))
        )
    events = Event.objects.filter(reduce(or_, unread)).order_by("pk")
    found = list((events.filter(kind__in=kinds) if kinds else events)[: size + 1])
    if len(found) > size:
        page = found[:size]
        return Page(page, cursor | {event.classroom_id: event.serial for event in page}, has_more=True)
    return Page(found, cursor | taken, has_more=len(behind) > len(taken))


def end_of(classrooms: QuerySet[Classroom]) -> Cursor:
    last = Event.objects.filter(classroom=OuterRef("pk")).order_by("-serial").values("serial")[:1]
    return {pk: end or 0 for pk, end in classrooms.order_by("pk").values_list("pk", Subquery(last))}


def encode(cursor: Cursor) -> str:
    packed = b"".join(_POSITION.pack(*position) for position in sorted(cursor.items()))
    return _FORMAT + base64.urlsafe_b64encode(packed).decode().rstrip("=")


def decode(text: str) -> Cursor:
    """Raises ValueError for anything that `encode` would not write."""
    try:
        cursor = dict(_POSITION.iter_unpack(base64.urlsafe_b64decode(text.removeprefix(_FORMAT) + "==")))
    except struct.error as error:
        raise ValueError(text) from error
    if encode(cursor) != text:
        raise ValueError(text)
    return cursor
