from enum import auto

from classroom.events import EventKind


class Kind(EventKind):
    LEARNERS_MERGED = auto()
    ROSTER_IMPORTED = auto()
    ROSTER_UNDONE = auto()
