from enum import auto

from classroom.events import EventKind


class Kind(EventKind):
    PROTOCOL_FROZEN = auto()
    PROTOCOL_AMENDED = auto()
    CLASSROOM_ALLOCATED = auto()
    REHEARSAL_MARKED = auto()
    REHEARSAL_UNMARKED = auto()
